#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// Liveness of tensor contents: the values whose elements can affect a result. Those that only go
/// through an Identity that something waits for, or only into a Shape, cannot.
class Liveness {
public:
  explicit Liveness(Analyses &analyses);

  bool contains(const Value &value) const { return observed[value]; }
  /// True if a step that runs `other` can make such use of the value.
  bool isObservedWith(const Value &value, const Node &other);

private:
  bool isFetchable(const Node &node) const;

  Analyses &analyses;
  ValueMap<bool> observed;
};

} // namespace tftidy
