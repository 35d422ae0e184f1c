#include "converter/to_mlir/Order.h"

#include "analyzer/structure/Digraph.h"
#include "analyzer/view/Ports.h"
#include "converter/ConversionWarnings.h"

namespace tftidy::to_mlir {
namespace {

llvm::Error refuseBroken(const Node &node, const std::string &fault) {
  return refuse(node, fault + ", which MLIR cannot express; 'tf-tidy check' lists such faults");
}

llvm::Error checkNode(const Node &node, const SourceFormat &traits) {
  const Node *missing = nullptr;
  node.forEachPredecessor([&](const Node &from) {
    if (from.kind == NodeKind::Missing)
      missing = &from;
  });
  if (missing)
    return refuseBroken(node, formatMessage("{0} takes the missing {1}", node, *missing));
  if (!node.isOp())
    return llvm::Error::success();
  if (node.name.empty() || node.op->name.empty() || node.op->name.contains('\0'))
    return refuseBroken(node, "a node has no name, no op, or an op with a null character");
  if (std::optional<std::uint64_t> wanted = wantedInputCount(node, traits);
      wanted && *wanted != node.inputs.size())
    return refuseBroken(node, formatMessage("{0} has {1} where its op takes {2}", node,
                                            pluralize(node.inputs.size(), "input"), *wanted));
  return llvm::Error::success();
}

} // namespace

llvm::Expected<BodyMap<std::vector<const Node *>>> orderNodes(const Graph &graph) {
  for (const Body &body : graph.bodies) {
    llvm::DenseSet<llvm::StringRef> names;
    for (const Node *node : body.nodes) {
      if (llvm::Error error = checkNode(*node, graph.traits))
        return error;
      if (node->isOp() && !names.insert(node->name).second)
        return refuseBroken(*node, formatMessage("two nodes are named {0}", *node));
    }
  }

  Digraph edges(graph.nodes.size(), [&](Digraph::AddEdge add) {
    for (const Node *node : graph.nodes)
      if (node->role() != Role::NextIteration)
        node->forEachPredecessor([&](const Node &from) { add(from.id, node->id); });
  });
  const Node *inCycle = nullptr;
  BodyMap<std::vector<const Node *>> orders(graph);
  for (Vertex id : edges.sort({}, [&](std::vector<Vertex> cycle) {
         inCycle = graph.nodes[*llvm::min_element(cycle)];
       }))
    orders[*graph.nodes[id]->body].push_back(graph.nodes[id]);
  if (inCycle)
    return refuseBroken(*inCycle,
                        formatMessage("{0} is in a cycle with no NextIteration", *inCycle));
  return orders;
}

} // namespace tftidy::to_mlir
