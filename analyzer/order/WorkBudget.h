#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// Questions about order are near-linear on the graphs that people build, but not on all graphs.
/// This bounds the work. Once it is spent, each question gets the answer that raises no finding.
class WorkBudget {
public:
  explicit WorkBudget(Analyses &analyses) : left(base + (perNode * analyses.graph.nodes.size())) {}

  /// False if the budget is spent.
  bool spend(std::uint64_t amount = 1) {
    left -= std::min(left, amount);
    return left > 0;
  }
  bool isSpent() const { return left == 0; }

private:
  static constexpr std::uint64_t base = 100'000'000;
  static constexpr std::uint64_t perNode = 500;

  std::uint64_t left;
};

} // namespace tftidy
