#pragma once

#include "backend/executor/Session.h"

namespace tftidy::backend {

/// Watches which variables the nodes of a step really touch, and finds those that could have run
/// in another order. It trusts no analysis, so it can catch an edge that a fix has lost.
class DynamicRaceDetector {
public:
  void beginStep();
  void note(const Session &session, const NodeRun &run);

  /// Each node that ran ahead of a conflicting one with no path of edges to make it so.
  llvm::ArrayRef<const Node *> leaders() const { return found; }

private:
  struct Access {
    /// The calls that led to the node, outermost first, and then the node.
    llvm::SmallVector<const Node *, 2> path;
    std::uint64_t occasion;
  };
  struct History {
    std::optional<Access> write;
    std::vector<Access> readsSince;
  };

  void check(const Access &earlier, const Access &later);
  bool hasPath(const Node &from, const Node &to, bool crossesTrips);

  llvm::DenseMap<const Object *, History> histories;
  std::vector<const Node *> found;
  llvm::DenseMap<std::tuple<const Node *, const Node *, unsigned>, bool> paths;
  /// The budget for reachability queries. Once it is spent, any two nodes count as ordered.
  std::int64_t edgesLeft = 100'000'000;
};

/// The variable whose numbers a node sees through `input`, or null.
const Object *variableBehind(const Tensor &input);

} // namespace tftidy::backend
