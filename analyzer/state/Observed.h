#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The values whose numbers can make a difference. Those that only go through an Identity that
/// something waits for, or only into a Shape, cannot.
class Observed {
public:
  explicit Observed(Analyses &analyses);

  bool contains(const Value &value) const { return observed[value]; }

private:
  ValueMap<bool> observed;
};

} // namespace tftidy
