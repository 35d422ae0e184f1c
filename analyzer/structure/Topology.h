#pragma once

#include "analyzer/Analyses.h"
#include "analyzer/structure/Digraph.h"

namespace tftidy {

/// True for the edge that takes a loop into its next iteration.
inline bool isBackEdge(const Node &from, const Node &to) {
  return to.role() == Role::Merge && from.role() == Role::NextIteration;
}

/// An order of each body's nodes in which edges point forward, except for the back edges of loops
/// and one edge of each illegal cycle.
class Topology {
public:
  explicit Topology(Analyses &analyses);

  llvm::ArrayRef<const Node *> order(const Body &body) const { return orders[body]; }
  /// Its place in the order of its body.
  std::uint32_t position(const Node &node) const { return positions[node.id]; }
  std::uint32_t position(Vertex id) const { return positions[id]; }
  bool pointsForward(const Node &from, const Node &to) const {
    return position(from) < position(to) && !isBackEdge(from, to);
  }

  /// All data and control edges, over node ids.
  const Digraph &edges() const { return digraph; }

  /// Illegal cycles that share no node, each in the order of its edges.
  llvm::ArrayRef<std::vector<const Node *>> cycles() const { return illegalCycles; }

private:
  Digraph digraph;
  BodyMap<std::vector<const Node *>> orders;
  std::vector<std::uint32_t> positions;
  std::vector<std::vector<const Node *>> illegalCycles;
};

} // namespace tftidy
