#pragma once

#include "analyzer/structure/Topology.h"
#include "analyzer/view/Prefetched.h"

namespace tftidy {

enum class Dataflow : std::uint8_t {
  Forward,  ///< A node's facts follow from those of its predecessors.
  Backward, ///< They follow from those of its successors.
};

/// Kildall's worklist algorithm, over the nodes of one body. `transfer` updates the facts of a node
/// and returns true if they changed. It must be monotonic, on a lattice of finite height.
///
/// One sweep in topological order settles an acyclic graph, so only a change that crosses a back
/// edge starts the worklist.
template <Dataflow Direction, typename Transfer>
void solveToFixpoint(const Graph &graph, const Topology &topology, const Body &body,
                     Transfer &&transfer) {
  constexpr bool isForward = Direction == Dataflow::Forward;
  const Digraph &edges = topology.edges();
  auto dependentsOf = [&](Vertex id) {
    return isForward ? edges.successors(id) : edges.predecessors(id);
  };

  std::vector<Vertex> worklist;
  auto sweep = [&](const Node *node) {
    if (!transfer(*node))
      return;
    std::uint32_t here = topology.position(node->id);
    for (Vertex other : dependentsOf(node->id))
      if (isForward ? topology.position(other) <= here : topology.position(other) >= here)
        worklist.push_back(other);
  };
  if constexpr (isForward)
    llvm::for_each(prefetchedWithEdges(topology.order(body)), sweep);
  else
    llvm::for_each(llvm::reverse(topology.order(body)), sweep);

  while (!worklist.empty()) {
    Vertex id = worklist.back();
    worklist.pop_back();
    if (transfer(*graph.nodes[id]))
      llvm::append_range(worklist, dependentsOf(id));
  }
}

} // namespace tftidy
