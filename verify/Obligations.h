#pragma once

#include "verify/StepDiscovery.h"

namespace tftidy::backend {

/// A step that must be compared before two graphs can be called equal.
struct Obligation {
  std::string title;
  /// If false, it is enough that other steps ran all of `changedNodes`.
  bool isUnconditional;
  std::vector<const Node *> changedNodes; ///< Those that it needs, in either graph.
};

/// Nothing if the step is never needed, or reaches no change.
std::optional<Obligation> obligationOf(const StepTemplate &candidate, const NameResolver &original,
                                       const NameResolver &fixed, const Changes &changes);

} // namespace tftidy::backend
