#include "analyzer/DisplayNames.h"
#include "analyzer/state/Shapes.h"
#include "driver/inspect/InspectParts.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy {

std::vector<ShapeFacts> shapesOf(Analyses &analyses) {
  const Graph &graph = analyses.graph;
  auto isGraph = [](const Body &body) { return body.kind == BodyKind::Graph; };
  bool hasGraph = llvm::any_of(graph.bodies, isGraph);
  const Shapes &shapes = analyses.get<Shapes>();

  std::vector<ShapeFacts> all;
  llvm::StringSet<> seen;
  for (const Node *node : graph.nodes) {
    // An MLIR module may be nothing but functions.
    if (!node->isOp() || (hasGraph && !isGraph(*node->body)))
      continue;
    for (const Value &output : node->outputs) {
      std::string name = node->hasName ? node->name.str() : displayName(*node);
      ShapeFacts facts{name + ":" + std::to_string(output.port), std::nullopt};
      if (PartialShapeRef shape = shapes.of(output))
        facts.sizes = shape->vec();
      if (seen.insert(facts.tensor).second)
        all.push_back(std::move(facts));
    }
  }
  return all;
}

} // namespace tftidy
