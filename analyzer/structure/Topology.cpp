#include "analyzer/structure/Topology.h"

namespace tftidy {

Topology::Topology(Analyses &analyses) : orders(analyses.graph), positions(analyses.graph) {
  const std::vector<const Node *> &nodes = analyses.graph.nodes;
  digraph = Digraph(nodes.size(), [&](Digraph::AddEdge addEdge) {
    for (const Node *node : nodes)
      node->forEachPredecessor([&](const Node &from) { addEdge(from.id, node->id); });
  });

  auto ignore = [&](Vertex from, Vertex to) { return isBackEdge(*nodes[from], *nodes[to]); };
  auto onCycle = [&](const std::vector<Vertex> &cycle) {
    std::vector<const Node *> &members = illegalCycles.emplace_back();
    for (Vertex vertex : cycle)
      members.push_back(nodes[vertex]);
  };
  for (Vertex vertex : digraph.sort(ignore, onCycle)) {
    const Node &node = *nodes[vertex];
    positions[node] = orders[*node.body].size();
    orders[*node.body].push_back(&node);
  }
}

} // namespace tftidy
