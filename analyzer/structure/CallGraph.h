#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

class CallGraph {
public:
  explicit CallGraph(Analyses &analyses);

  /// Every body, each after those that it runs, except where they are recursive.
  llvm::ArrayRef<const Body *> calleesFirst() const { return order; }
  llvm::ArrayRef<const Node *> callsIn(const Body &body) const { return calls[body]; }
  bool isCalled(const Body &body) const { return called[body]; }
  /// False for a function that nothing can run.
  bool isReachable(const Body &body) const { return reachable[body]; }

private:
  std::vector<const Body *> order;
  BodyMap<std::vector<const Node *>> calls;
  BodyMap<bool> called;
  BodyMap<bool> reachable;
};

} // namespace tftidy
