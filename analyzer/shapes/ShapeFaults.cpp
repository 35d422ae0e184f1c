#include "analyzer/shapes/ShapeFaults.h"

#include "analyzer/order/Steps.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/Names.h"

namespace tftidy {
namespace {

/// The steps that are sure to be run: the one that the user names, and the functions of MLIR. A
/// model may well load and serve with a signature or a `train_op` that nothing runs.
NodeMap<bool> nodesOfSureSteps(Analyses &analyses) {
  const Steps &steps = analyses.get<Steps>();
  std::vector<const Step *> sure;
  for (const Body &body : analyses.graph.bodies)
    for (const Step &step : steps.of(body))
      if (step.kind == Step::Kind::Fetch || step.kind == Step::Kind::Result)
        sure.push_back(&step);
  return steps.nodesRunBy(sure);
}

/// Tells which nodes those steps are sure to run, with the inputs that the graph computes.
class SureToRun {
public:
  explicit SureToRun(Analyses &analyses)
      : isProtobuf(analyses.graph.traits.namesAreKeys), isRun(nodesOfSureSteps(analyses)),
        isInDoubt(analyses.graph) {
    auto addFeed = [&](const Node *fed) {
      if (fed && fed->role() != Role::Placeholder)
        isInDoubt[*fed] = true;
    };
    for (const std::string &text : analyses.assumptions.feeds)
      addFeed(analyses.get<Names>().findFetch(text));
    for (const Body &body : analyses.graph.bodies) {

      for (const Node *node : analyses.get<Topology>().order(body))
        node->forEachPredecessor([&](const Node &before) {
          if (isInDoubt[before] || before.role() == Role::Switch)
            isInDoubt[*node] = true;
        });
    }
  }

  bool contains(const NodeFault &fault) const {
    const Node &outermost = fault.calls.empty() ? *fault.node : *fault.calls.front();
    bool isOutermostRun =
        isProtobuf ? outermost.body->kind == BodyKind::Graph : outermost.body->isEntry;
    return isOutermostRun && contains(*fault.node) &&
           llvm::all_of(fault.calls, [&](const Node *call) {
             return call->call->kind == CallKind::Once && contains(*call);
           });
  }

private:
  bool contains(const Node &node) const { return isRun[node] && !isInDoubt[node]; }

  bool isProtobuf;
  NodeMap<bool> isRun;
  NodeMap<bool> isInDoubt; ///< It is behind a Switch, or follows from a tensor that may be fed.
};

} // namespace

ShapeFaults::ShapeFaults(Analyses &analyses) {
  const ShapeInference &full = analyses.get<Shapes>().inference();
  if (full.isConsistent() && full.coversImporter())
    return;
  // MLIR has no such importer.
  if (analyses.graph.traits.attributesAreComplete)
    for (const NodeFault &fault : importer.emplace(analyses, Knowledge::Importer).faults())
      add(fault, Outcome::Refused);
  if (full.faults().empty())
    return;
  SureToRun sureToRun(analyses);
  for (const NodeFault &fault : full.faults())
    add(fault, fault.fault.kind == ShapeFault::Kind::Sizes && sureToRun.contains(fault)
                   ? Outcome::FailsStep
                   : Outcome::MayFail);
}

void ShapeFaults::add(const NodeFault &fault, Outcome outcome) {
  if (byNode.try_emplace(fault.node, entries.size()).second)
    entries.push_back({&fault, outcome});
}

const ShapeFaults::Entry *ShapeFaults::at(const Node &node) const {
  auto found = byNode.find(&node);
  return found == byNode.end() ? nullptr : &entries[found->second];
}

llvm::ArrayRef<StaleAnnotation> ShapeFaults::staleAnnotations() const {
  return importer ? importer->staleAnnotations() : llvm::ArrayRef<StaleAnnotation>();
}

} // namespace tftidy
