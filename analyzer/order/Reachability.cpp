#include "analyzer/order/Reachability.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy {

Reachability::Reachability(Digraph digraph, WorkBudget &budget)
    : graph(std::move(digraph)), budget(budget), labels(graph.size()),
      forward(graph, Walk::Direction::Forward), backward(graph, Walk::Direction::Backward) {
  chooseSpines();
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex)
    for (Vertex from : graph.predecessors(vertex))
      for (auto [own, theirs] :
           llvm::zip_equal(labels[vertex].lastAncestor, labels[from].lastAncestor))
        own = std::max(own, theirs);
  for (Vertex vertex = graph.size(); vertex-- > 0;)
    for (Vertex to : graph.successors(vertex))
      for (auto [own, theirs] :
           llvm::zip_equal(labels[vertex].firstDescendant, labels[to].firstDescendant))
        own = std::min(own, theirs);
}

void Reachability::chooseSpines() {
  // Each spine is the path with the most vertices that are on no earlier one.
  std::vector<bool> isTaken(graph.size());
  std::vector<std::uint32_t> gain(graph.size());
  auto byGain = [&](Vertex vertex) { return gain[vertex]; };
  for (unsigned spine = 0; spine < spineCount && !gain.empty(); ++spine) {
    for (Vertex vertex = graph.size(); vertex-- > 0;) {
      std::uint32_t best = 0;
      for (Vertex to : graph.successors(vertex))
        best = std::max(best, gain[to]);
      gain[vertex] = best + (isTaken[vertex] ? 0 : 1);
    }
    Vertex vertex = std::ranges::max_element(gain) - gain.begin();
    for (std::uint32_t place = 1;; ++place) {
      isTaken[vertex] = true;
      labels[vertex].lastAncestor[spine] = labels[vertex].firstDescendant[spine] = place;
      if (graph.successors(vertex).empty())
        break;
      vertex = std::ranges::max(graph.successors(vertex), {}, byGain);
    }
  }
}

std::optional<bool> Reachability::askLabels(Vertex from, Vertex to) const {
  if (from >= to)
    return from == to;
  const Label &source = labels[from];
  const Label &target = labels[to];
  for (unsigned spine = 0; spine < spineCount; ++spine) {
    if (source.firstDescendant[spine] <= target.lastAncestor[spine])
      return true;
    // A path would hand the source's ancestors to the target, and the target's descendants back.
    if (source.lastAncestor[spine] > target.lastAncestor[spine] ||
        source.firstDescendant[spine] > target.firstDescendant[spine])
      return false;
  }
  return std::nullopt;
}

bool Reachability::reaches(Vertex from, Vertex to) {
  if (!budget.spend())
    return true;
  if (std::optional<bool> answer = askLabels(from, to))
    return *answer;

  forward.restart();
  backward.restart();
  forward.visit(from);
  backward.visit(to);
  for (bool isForward = true; budget.spend(); isForward = !isForward) {
    Walk &walk = isForward ? forward : backward;
    std::optional<Vertex> next = walk.next();
    if (!next)
      return false;
    std::optional<bool> answer = isForward ? askLabels(*next, to) : askLabels(from, *next);
    if (answer == true || (isForward ? backward : forward).hasSeen(*next))
      return true;
    if (!answer)
      walk.visit(*next);
  }
  return true;
}

} // namespace tftidy
