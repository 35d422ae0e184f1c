#include "analyzer/structure/CallGraph.h"

#include "analyzer/structure/Digraph.h"

namespace tftidy {

CallGraph::CallGraph(Analyses &analyses)
    : calls(analyses.graph), called(analyses.graph), reachable(analyses.graph) {
  const Graph &graph = analyses.graph;
  for (const Node *node : graph.nodes)
    if (node->call)
      calls[*node->body].push_back(node);

  Digraph calleeToCaller(graph.bodies.size(), [&](Digraph::AddEdge addEdge) {
    for (const Body &body : graph.bodies)
      for (const Node *node : calls[body])
        for (const Invocation &invocation : node->call->invocations)
          if (invocation.body)
            addEdge(invocation.body->id, body.id);
  });
  for (Vertex id : calleeToCaller.sort()) {
    order.push_back(&graph.bodies[id]);
    called[graph.bodies[id]] = !calleeToCaller.successors(id).empty();
  }

  Walk walk(calleeToCaller, Walk::Direction::Backward);
  walk.restart();
  for (const Body &body : graph.bodies)
    if (body.isEntry)
      walk.visit(body.id);
  while (std::optional<Vertex> callee = walk.next())
    walk.visit(*callee);
  for (Vertex id : walk.seen())
    reachable[graph.bodies[id]] = true;
}

} // namespace tftidy
