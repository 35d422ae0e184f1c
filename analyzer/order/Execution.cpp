#include "analyzer/order/Execution.h"

#include "analyzer/order/Branches.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Loader.h"

#include <bit>
#include <queue>

namespace tftidy {
namespace {

using Phase = Execution::Phase;

std::optional<Phase> phaseOf(const Step &step, const Graph &graph) {
  switch (step.kind) {
  case Step::Kind::Restore:
    return Phase::Restore;
  case Step::Kind::Initialise:
    return graph.traits.isLoadedAsAWhole ? std::optional(Phase::Initialise) : std::nullopt;
  case Step::Kind::Signature:
  case Step::Kind::Fetch:
    return Phase::Request;
  default:
    return std::nullopt;
  }
}

/// A sure run wins over a possible one, and then a signature over what the user names.
void keepBetter(Execution::Run &known, Execution::Run run) {
  auto rank = [](Execution::Run of) {
    return std::tuple(static_cast<bool>(of), of.isSure, of && of.step->kind != Step::Kind::Fetch);
  };
  if (rank(run) > rank(known))
    known = run;
}

} // namespace

/// Prunes the graph for up to 64 steps at once, each with its own feeds.
class Execution::Pruner {
public:
  using Mask = std::uint64_t;
  static constexpr std::size_t width = 64;

  Pruner(Analyses &analyses, Execution &result)
      : graph(analyses.graph), topology(analyses.get<Topology>()),
        branches(analyses.get<Branches>()), loader(graph), result(result), masks(graph) {}

  void run(llvm::ArrayRef<const Step *> steps) {
    fed.clear();
    for (auto [index, step] : llvm::enumerate(steps))
      addFeeds(*step, Mask{1} << index);
    for (auto [index, step] : llvm::enumerate(steps))
      for (const Node *root : step->roots)
        reach(*root, Mask{1} << index);
    while (!pending.empty()) {
      const Node &node = *graph.nodes[pending.top().second];
      pending.pop();
      for (const Input &input : node.inputs)
        reach(*input.value->node, masks[node] & ~fed.lookup(input.value));
      for (const Node *control : node.controls)
        reach(*control, masks[node]);
    }
    for (const Node *node : reached)
      record(*node, steps);
    for (const Node *node : std::exchange(reached, {}))
      masks[*node] = 0;
  }

private:
  void addFeeds(const Step &step, Mask bit) {
    for (const Value *value : step.feeds)
      fed[value] |= bit;
    if (phaseOf(step, graph) == Phase::Request)
      return;
    auto feed = [&](const Reference *reference) {
      if (reference && !reference->node->outputs.empty())
        fed[reference->value ? reference->value : reference->node->outputs.data()] |= bit;
    };
    llvm::for_each(loader.assets, feed);
    feed(step.kind == Step::Kind::Restore ? loader.filename : nullptr);
  }

  void reach(const Node &node, Mask steps) {
    if (node.outputs.size() == 1)
      steps &= ~fed.lookup(node.outputs.data());
    if ((steps & ~masks[node]) == 0)
      return;
    if (masks[node] == 0)
      reached.push_back(&node);
    masks[node] |= steps;
    pending.emplace(topology.position(node), node.id);
  }

  void record(const Node &node, llvm::ArrayRef<const Step *> steps) {
    bool isSure = !branches.isConditional(node);
    for (Mask left = masks[node]; left != 0; left &= left - 1) {
      const Step *step = steps[std::countr_zero(left)];
      std::vector<Run> &table = result.runs[static_cast<std::size_t>(*phaseOf(*step, graph))];
      table.resize(graph.nodes.size());
      keepBetter(table[node.id], {step, isSure});
      // Whoever runs the step that the user names can feed whatever it needs.
      if (node.is(ops::Placeholder, ops::PlaceholderV2) && step->kind != Step::Kind::Fetch &&
          isUnfed.insert(&node).second)
        result.unfedPlaceholders.push_back({&node, step, sureUser(node, *step, left & -left)});
    }
  }

  const Node *sureUser(const Node &placeholder, const Step &step, Mask bit) const {
    if (llvm::is_contained(step.roots, &placeholder))
      return &placeholder;
    for (const Value &output : placeholder.outputs)
      for (const Use &use : output.uses)
        if ((masks[*use.node] & bit) != 0 && use.node->role() != Role::ShapeOnly &&
            !branches.isConditional(*use.node))
          return use.node;
    return nullptr;
  }

  const Graph &graph;
  const Topology &topology;
  const Branches &branches;
  Loader loader;
  Execution &result;
  NodeMap<Mask> masks;
  llvm::DenseMap<const Value *, Mask> fed;
  llvm::DenseSet<const Node *> isUnfed;
  std::vector<const Node *> reached;
  /// Later nodes first, so that most have their whole mask when their turn comes.
  std::priority_queue<std::pair<std::uint32_t, std::uint32_t>> pending;
};

Execution::Execution(Analyses &analyses) : callers(analyses.graph) {
  const Graph &graph = analyses.graph;
  if (graph.references.empty() && analyses.assumptions.fetches.empty())
    return;
  std::vector<const Step *> steps;
  for (const Body &body : graph.bodies)
    for (const Step &step : analyses.get<Steps>().of(body))
      if (phaseOf(step, graph))
        steps.push_back(&step);
  if (steps.empty())
    return;

  Pruner pruner(analyses, *this);
  for (std::size_t first = 0; first < steps.size(); first += Pruner::width)
    pruner.run(llvm::ArrayRef(steps).drop_front(first).take_front(Pruner::width));
  for (std::vector<Run> &table : runs)
    if (!table.empty())
      addCallees(analyses, table);

  for (const Body &body : graph.bodies)
    for (const Node *call : analyses.get<CallGraph>().callsIn(body))
      if (in(Phase::Restore, *call) || afterRestore(*call))
        for (const Invocation &invocation : call->call->invocations)
          if (invocation.body)
            callers[*invocation.body].push_back({call, &invocation});
}

void Execution::addCallees(Analyses &analyses, std::vector<Run> &table) {
  const CallGraph &calls = analyses.get<CallGraph>();
  const Steps &steps = analyses.get<Steps>();
  const Branches &branches = analyses.get<Branches>();
  BodyMap<Run> entries(analyses.graph);
  for (const Body *body : llvm::reverse(calls.calleesFirst())) {
    if (Run entry = entries[*body])
      for (const Node *node : body->nodes)
        if (steps.isRun(*node))
          keepBetter(table[node->id], {entry.step, entry.isSure && !branches.isConditional(*node)});
    for (const Node *call : calls.callsIn(*body))
      for (const Invocation &invocation : call->call->invocations)
        if (Run run = table[call->id]; run && invocation.body)
          keepBetter(entries[*invocation.body],
                     {run.step, run.isSure && call->call->kind == CallKind::Once});
  }
}

Execution::Run Execution::afterRestore(const Node &node) const {
  Run run = in(Phase::Request, node);
  keepBetter(run, in(Phase::Initialise, node));
  return run;
}

} // namespace tftidy
