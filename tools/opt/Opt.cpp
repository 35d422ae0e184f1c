// For tests: prints the graph view of a model, with what one analysis says about each node.
//   tftidy-opt [--print=ANALYSIS] FILE

#include "analyzer/DisplayNames.h"
#include "analyzer/order/Races.h"
#include "analyzer/placement/Colocation.h"
#include "analyzer/state/Liveness.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/view/BuildGraph.h"
#include "analyzer/view/Printer.h"
#include "importers/Model.h"

#include "llvm/ADT/StringExtras.h"

using namespace tftidy;

namespace {

using Facts = std::vector<std::string>;

Facts nothing(const Node &, Analyses &) { return {}; }

Facts shapes(const Node &node, Analyses &analyses) {
  Facts facts;
  for (const Value &output : node.outputs)
    facts.push_back(toString(analyses.get<Shapes>().of(output)));
  return facts;
}

Facts aliases(const Node &node, Analyses &analyses) {
  Facts facts;
  for (const Value &output : node.outputs) {
    ResourceSet set = analyses.get<Aliases>().of(output);
    for (const Resource *resource : set.known)
      facts.push_back(labelOf(resource->declaration()));
    if (set.hasUnknown)
      facts.emplace_back("unknown");
  }
  return facts;
}

Facts accesses(const Node &node, Analyses &analyses) {
  Facts facts;
  for (Accesses::Group group : analyses.get<Accesses>().in(*node.body))
    for (const Access &access : group)
      if (access.node == &node)
        facts.push_back(verbFor(access.effect).str() + " " +
                        labelOf(access.resource->declaration()));
  return facts;
}

Facts races(const Node &node, Analyses &analyses) {
  Facts facts;
  for (const Race &race : analyses.get<Races>().all())
    if (race.second.node == &node)
      facts.push_back("races with " + labelOf(*race.first.node));
  return facts;
}

Facts liveness(const Node &node, Analyses &analyses) {
  Facts facts;
  for (const Value &output : node.outputs)
    facts.emplace_back(analyses.get<Liveness>().contains(output) ? "live" : "dead");
  return facts;
}

Facts frames(const Node &node, Analyses &analyses) {
  const Frame *frame = analyses.get<Frames>().of(node);
  Facts facts;
  if (!frame)
    facts.emplace_back("unknown");
  for (; frame && frame->parent; frame = frame->parent)
    facts.push_back("in " + frame->name.str());
  return facts;
}

Facts steps(const Node &node, Analyses &analyses) {
  auto &known = analyses.get<Steps>();
  Facts facts;
  for (const Step &step : known.of(*node.body))
    if (known.runs(step, node))
      facts.push_back(step.name.str());
  return facts;
}

Facts colocation(const Node &node, Analyses &analyses) {
  const auto &groups = analyses.get<Colocation>();
  auto isInGroup = [&](const Node *other) {
    return &groups.leaderOf(*other) == &groups.leaderOf(node);
  };
  return {"with " + labelOf(**llvm::find_if(analyses.graph.nodes, isInGroup)),
          groups.isInConflict(node) ? "in conflict" : displayName(groups.deviceOf(node))};
}

struct Printable {
  llvm::StringLiteral name;
  Facts (*factsOf)(const Node &, Analyses &);
};

constexpr Printable printables[] = {
    {"graph", nothing},         {"accesses", accesses}, {"aliases", aliases},
    {"colocation", colocation}, {"frames", frames},     {"liveness", liveness},
    {"races", races},           {"shapes", shapes},     {"steps", steps}};

} // namespace

int main(int argc, char **argv) {
  llvm::StringRef path = "-";
  llvm::StringRef wanted = "graph";
  for (llvm::StringRef argument : llvm::ArrayRef(argv + 1, argv + argc))
    (argument.consume_front("--print=") ? wanted : path) = argument;

  llvm::ExitOnError orExit("tftidy-opt: ", 2);
  const Printable *printable =
      llvm::find_if(printables, [&](const Printable &each) { return each.name == wanted; });
  if (printable == std::end(printables))
    orExit(llvm::createStringError("there is no analysis named '" + wanted + "'"));

  Model model = orExit(importModel(orExit(ModelFile::open(path)), {}));
  for (auto &program : model.programs) {
    std::unique_ptr<Graph> graph = buildGraph(*program.module, *program.ops);
    Assumptions assumptions;
    Analyses analyses(*graph, assumptions);
    print(llvm::outs(), *graph,
          [&](const Node &node) { return llvm::join(printable->factsOf(node, analyses), ", "); });
  }
}
