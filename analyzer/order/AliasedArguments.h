#pragma once

#include "analyzer/order/Races.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

namespace tftidy {

/// The races that arise when a call gives a body one resource under two names: as two arguments,
/// or as an argument and by its `shared_name`. The body orders its accesses to each name apart.
class AliasedArguments {
public:
  struct Hazard {
    const Node *call;
    const Resource *resource; ///< In the terms of the call's body.
    /// Accesses in one body that the call runs, directly or not.
    Access first;
    Access second;
  };

  explicit AliasedArguments(Analyses &analyses);

  /// At most one for each pair of names in a body, however many calls join them.
  llvm::ArrayRef<Hazard> hazards() const { return found; }

private:
  /// Two resources of `body` that are one, because of `call`.
  struct Pair {
    const Body *body;
    const Resource *first;
    const Resource *second;
    const Node *call;
    const Resource *resource;
  };

  using Names = llvm::SmallVector<const Resource *, 2>;

  /// For each resource of the caller, the names under which the invoked body accesses it.
  llvm::MapVector<const Resource *, Names> namesIn(const Node &call, const Invocation &invocation);
  void addPairs(const Body &body, const Names &firsts, const Names &seconds, const Node &call,
                const Resource &resource);
  void examine(const Pair &pair);

  Analyses &analyses;
  std::deque<Pair> pending;
  llvm::DenseSet<std::tuple<const Body *, const Resource *, const Resource *>> seen;
  std::vector<Hazard> found;
};

} // namespace tftidy
