#pragma once

#include "backend/executor/Session.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::backend {

/// Watches which variables the nodes of a step really touch, and finds those that could have run
/// in another order. It trusts no analysis, so it can catch an edge that a fix has lost.
class DynamicRaceDetector {
public:
  void beginStep();
  void note(const Session &session, const NodeRun &run);

  /// Each node that ran ahead of a conflicting one with no path of edges to make it so.
  llvm::ArrayRef<const Node *> leaders() const { return found.getArrayRef(); }

private:
  struct Access {
    /// The calls that led to the node, outermost first, and then the node.
    llvm::SmallVector<const Node *, 2> path;
    std::uint64_t occasion;
  };
  struct History {
    std::optional<Access> write;
    std::vector<Access> readsSince;
    /// Indices of `readsSince`, by the last node of the path.
    llvm::DenseMap<const Node *, llvm::SmallVector<std::size_t, 1>> readsBy;
  };
  /// A breadth-first search back from one node. A write is compared with many reads, so it resumes.
  struct Search {
    const Node *start = nullptr;
    bool crossesTrips = false;
    /// Each node has the number of loops entered, whose iterations have all run.
    std::vector<std::pair<const Node *, int>> frontier;
    std::size_t next = 0;
    llvm::DenseSet<const Node *> seen;
  };

  void check(const Access &earlier, const Access &later);
  bool hasPath(const Node &from, const Node &to, bool crossesTrips);

  llvm::DenseMap<const Object *, History> histories;
  llvm::SetVector<const Node *> found;
  Search search;
  llvm::DenseMap<std::tuple<const Node *, const Node *, unsigned>, bool> paths;
  /// The budget for reachability queries. Once it is spent, any two nodes count as ordered.
  std::int64_t edgesLeft = 100'000'000;
};

/// The variable whose numbers a node sees through `input`, or null.
const Object *variableBehind(const Tensor &input);

} // namespace tftidy::backend
