#pragma once

#include "analyzer/order/WorkBudget.h"
#include "analyzer/structure/Digraph.h"

#include <array>

namespace tftidy {

/// Answers whether a path leads from one vertex of an acyclic graph to another.
///
/// Models are long and thin: nearly every long path runs along a few spines, such as the forward
/// and backward pass. Each vertex knows where it joins each spine and where it leaves it, which
/// settles most questions at once and prunes the search for the others.
class Reachability {
public:
  /// Each edge of `graph` must lead to a higher vertex.
  Reachability(Digraph graph, WorkBudget &budget);

  /// True also if both are the same, or if the budget is spent.
  bool reaches(Vertex from, Vertex to);

private:
  static constexpr unsigned spineCount = 4;
  static constexpr std::uint32_t never = UINT32_MAX;

  /// Places on a spine count from 1.
  struct Label {
    std::array<std::uint32_t, spineCount> lastAncestor = {};
    std::array<std::uint32_t, spineCount> firstDescendant = {never, never, never, never};
  };

  void chooseSpines();
  std::optional<bool> askLabels(Vertex from, Vertex to) const;

  Digraph graph;
  WorkBudget &budget;
  std::vector<Label> labels;
  Walk forward;
  Walk backward;
};

} // namespace tftidy
