#include "analyzer/placement/ImportOrder.h"

#include "analyzer/structure/Topology.h"

#include <queue>

namespace tftidy {

std::vector<const Node *> importOrder(Analyses &analyses) {
  const std::vector<const Node *> &nodes = analyses.graph.nodes;
  const Digraph &edges = analyses.get<Topology>().edges();
  auto waits = [&](Vertex from, Vertex to) { return !isBackEdge(*nodes[from], *nodes[to]); };

  std::vector<const Node *> order;
  order.reserve(nodes.size());
  std::vector<bool> isMade(nodes.size());
  std::vector<std::uint32_t> awaited(nodes.size());
  // Only a node that stands before one of its inputs is held back, so a sorted file costs one pass.
  std::priority_queue<Vertex, std::vector<Vertex>, std::greater<>> ready;
  for (Vertex next = 0; next < nodes.size(); ++next) {
    awaited[next] = llvm::count_if(edges.predecessors(next),
                                   [&](Vertex from) { return !isMade[from] && waits(from, next); });
    if (awaited[next] == 0)
      ready.push(next);
    while (!ready.empty()) {
      Vertex made = ready.top();
      ready.pop();
      isMade[made] = true;
      order.push_back(nodes[made]);
      for (Vertex user : edges.successors(made)) {
        if (awaited[user] == 0 || !waits(made, user))
          continue;
        if (--awaited[user] == 0)
          ready.push(user);
      }
    }
  }
  for (Vertex id = 0; id < nodes.size(); ++id)
    if (!isMade[id])
      order.push_back(nodes[id]);
  return order;
}

} // namespace tftidy
