#pragma once

#include "analyzer/state/Accesses.h"
#include "analyzer/structure/Topology.h"

namespace tftidy {

/// The outcomes of Switch nodes that each node needs in order to run: a conjunction of predicates,
/// which follows the propagation of dead tensors in common_runtime/propagator_state.cc.
class Branches {
public:
  explicit Branches(Analyses &analyses);

  /// True if a Switch, or a loop that makes no trip, can keep the node from running.
  bool isConditional(const Node &node) const { return !conditions[node].empty(); }
  /// True if the two never run in the same step, or the same iteration of a loop.
  bool exclude(const Node &first, const Node &second) const {
    return contradict(conditions[first], conditions[second]);
  }
  /// True if `node` never runs when `value` is alive.
  bool exclude(const Value &value, const Node &node) {
    return contradict(of(value), conditions[node]);
  }
  /// True if `second` runs whenever `first` does, in a step that needs both.
  bool implies(const Node &first, const Node &second) const;

  // The same for accesses, which may need more than their nodes do: one branch of an If, or one
  // input of a Merge.
  bool exclude(const Access &first, const Access &second);
  bool implies(const Access &first, const Access &second);

private:
  struct Condition {
    std::uint32_t predicate; ///< The id of a value.
    std::uint32_t outcome;

    auto operator<=>(const Condition &) const = default;
  };
  using Conditions = llvm::ArrayRef<Condition>; ///< Sorted.

  static Condition conditionOn(const Value &predicate, std::uint32_t outcome);

  static bool contradict(Conditions first, Conditions second);
  Conditions of(const Value &value);
  Conditions of(const Access &access);
  Conditions unite(Conditions first, Conditions second);
  Conditions intersect(Conditions first, Conditions second);
  Conditions compute(const Node &node, const Topology &topology);

  Analyses &analyses;
  bool hasSwitches = false;
  llvm::BumpPtrAllocator storage;
  NodeMap<Conditions> conditions;
  llvm::DenseMap<std::tuple<const Node *, std::uint32_t, const Value *, const Resource *>,
                 Conditions>
      byAccess;
};

} // namespace tftidy
