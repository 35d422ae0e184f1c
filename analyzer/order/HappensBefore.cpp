#include "analyzer/order/HappensBefore.h"

#include "analyzer/view/Prefetched.h"
namespace tftidy {

HappensBefore::HappensBefore(Analyses &analyses)
    : topology(analyses.get<Topology>()), budget(analyses.get<WorkBudget>()), loops(analyses.graph),
      indices(analyses.graph), vertexOf(analyses.graph) {
  for (const Frame &loop : analyses.get<Frames>().loops())
    loops[*loop.firstEnter->body].push_back(&loop);
}

Reachability &HappensBefore::indexOf(const Body &body) {
  if (indices[body])
    return *indices[body];

  // After the nodes comes one vertex for the end of each loop.
  llvm::ArrayRef<const Node *> nodes = topology.order(body);
  Digraph edges(nodes.size() + loops[body].size(), [&](Digraph::AddEdge addEdge) {
    for (auto [to, node] : llvm::enumerate(prefetched(nodes))) {
      bool mayCloseLoop = node->role() == Role::Merge;
      for (Vertex id : topology.edges().predecessors(node->id))
        if (Vertex from = topology.position(id);
            from < to && !(mayCloseLoop && isBackEdge(*nodes[from], *node)))
          addEdge(from, to);
    }
    for (auto [index, loop] : llvm::enumerate(loops[body])) {
      for (const Node *next : loop->nextIterations)
        addEdge(topology.position(*next), nodes.size() + index);
      for (const Node *exit : loop->exits)
        addEdge(nodes.size() + index, topology.position(*exit));
    }
  });

  std::vector<Vertex> rank(edges.size());
  for (auto [index, vertex] : llvm::enumerate(edges.sort()))
    rank[vertex] = index;
  for (auto [position, node] : llvm::enumerate(nodes))
    vertexOf[*node] = rank[position];
  if (!loops[body].empty())
    edges = Digraph(edges.size(), [&](Digraph::AddEdge addEdge) {
      for (Vertex to = 0; to < edges.size(); ++to)
        for (Vertex from : edges.predecessors(to))
          if (rank[from] < rank[to])
            addEdge(rank[from], rank[to]);
    });

  indices[body] = std::make_shared<Reachability>(std::move(edges), budget);
  return *indices[body];
}

bool HappensBefore::isBefore(const Node &first, const Node &second) {
  assert(first.body == second.body && "order is defined within one body");
  Reachability &index = indexOf(*first.body);
  return index.reaches(vertexOf[first], vertexOf[second]);
}

bool HappensBefore::isBeforeNextIteration(const Node &first, const Node &second,
                                          const Frame &loop) {
  return llvm::any_of(loop.nextIterations, [&](const Node *next) {
    return !next->outputs.empty() && isBefore(first, *next) &&
           llvm::any_of(next->outputs[0].uses,
                        [&](const Use &use) { return isBefore(*use.node, second); });
  });
}

} // namespace tftidy
