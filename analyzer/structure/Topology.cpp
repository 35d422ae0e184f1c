#include "analyzer/structure/Topology.h"

#include "analyzer/view/Prefetched.h"
namespace tftidy {

Topology::Topology(Analyses &analyses)
    : orders(analyses.graph), positions(analyses.graph.nodes.size()) {
  const std::vector<const Node *> &nodes = analyses.graph.nodes;
  digraph = Digraph(nodes.size(), [&](Digraph::AddEdge addEdge) {
    for (const Node *node : prefetchedWithEdges(nodes))
      node->forEachPredecessor([&](const Node &from) { addEdge(from.id, node->id); });
  });

  auto ignore = [&](Vertex from, Vertex to) { return isBackEdge(*nodes[from], *nodes[to]); };
  auto onCycle = [&](const std::vector<Vertex> &cycle) {
    std::vector<const Node *> &members = illegalCycles.emplace_back();
    for (Vertex vertex : cycle)
      members.push_back(nodes[vertex]);
  };
  for (const Body &body : analyses.graph.bodies)
    orders[body].reserve(body.nodes.size());
  std::vector<Vertex> sorted = digraph.sort(ignore, onCycle);
  for (Vertex vertex :
       withStages<Vertex>(sorted, [&](Vertex next) { prefetchNode(nodes[next]); })) {
    const Node &node = *nodes[vertex];
    positions[vertex] = orders[*node.body].size();
    orders[*node.body].push_back(&node);
  }
}

} // namespace tftidy
