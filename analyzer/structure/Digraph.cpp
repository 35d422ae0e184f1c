#include "analyzer/structure/Digraph.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace tftidy {

Digraph::Digraph(std::size_t size, llvm::function_ref<void(AddEdge)> listEdges) {
  // A counting sort into compressed sparse rows. The degree of v is counted at v + 2, so that after
  // the prefix sum, v + 1 is its cursor, and ends up as the start of the next row.
  forward.starts.assign(size + 2, 0);
  backward.starts.assign(size + 2, 0);
  std::vector<std::pair<Vertex, Vertex>> edges;
  edges.reserve(2 * size);
  listEdges([&](Vertex from, Vertex to) {
    assert(from < size && to < size && "an edge joins two vertices");
    edges.emplace_back(from, to);
    ++forward.starts[from + 2];
    ++backward.starts[to + 2];
  });
  for (Adjacency *side : {&forward, &backward}) {
    std::partial_sum(side->starts.begin(), side->starts.end(), side->starts.begin());
    side->targets.resize(side->starts.back());
    side->starts.pop_back();
  }
  for (auto [from, to] : edges) {
    forward.targets[forward.starts[from + 1]++] = to;
    backward.targets[backward.starts[to + 1]++] = from;
  }
}

std::vector<Vertex> Digraph::sort(llvm::function_ref<bool(Vertex, Vertex)> ignore,
                                  llvm::function_ref<void(std::vector<Vertex>)> onCycle) const {
  constexpr std::uint32_t unseen = UINT32_MAX;
  constexpr std::uint32_t finished = UINT32_MAX - 1;
  struct Visit {
    Vertex vertex;
    llvm::ArrayRef<Vertex> rest;
  };

  std::vector<Vertex> order;
  order.reserve(size());
  std::vector<std::uint32_t> depthOf(size(), unseen);
  std::vector<Visit> stack;
  std::size_t depthInCycle = 0; // The stack above this depth is in no cycle found so far.
  auto enter = [&](Vertex vertex) {
    depthOf[vertex] = stack.size();
    stack.push_back({vertex, predecessors(vertex)});
  };

  for (Vertex root = 0; root < size(); ++root) {
    if (depthOf[root] == unseen)
      enter(root);
    while (!stack.empty()) {
      Visit &top = stack.back();
      if (top.rest.empty()) {
        depthOf[top.vertex] = finished;
        order.push_back(top.vertex);
        stack.pop_back();
        depthInCycle = std::min(depthInCycle, stack.size());
        continue;
      }
      Vertex from = top.rest.consume_front();
      if (depthOf[from] == finished || (ignore && ignore(from, top.vertex)))
        continue;
      if (depthOf[from] == unseen) {
        enter(from);
      } else if (onCycle && depthOf[from] >= depthInCycle) {
        std::vector<Vertex> cycle;
        for (const Visit &visit : llvm::reverse(llvm::drop_begin(stack, depthOf[from])))
          cycle.push_back(visit.vertex);
        onCycle(std::move(cycle));
        depthInCycle = stack.size();
      }
    }
  }
  return order;
}

void Walk::restart() {
  visitedIn.resize(graph.size());
  ++round;
  queue.clear();
  expanded = 0;
  edges = {};
}

void Walk::visit(Vertex vertex) {
  if (std::exchange(visitedIn[vertex], round) != round)
    queue.push_back(vertex);
}

std::optional<Vertex> Walk::next() {
  while (edges.empty()) {
    if (expanded == queue.size())
      return std::nullopt;
    Vertex vertex = queue[expanded++];
    edges = direction == Direction::Forward ? graph.successors(vertex) : graph.predecessors(vertex);
  }
  return edges.consume_front();
}

} // namespace tftidy
