#pragma once

#include "analyzer/view/Graph.h"

#include <optional>
#include <string>

namespace tftidy::prover {

/// A proof obligation that could not be discharged.
struct Gap {
  /// A node of the original, by which a step is found; null if `step` says it, or none does.
  const Node *node = nullptr;
  std::string subject;
  std::string reason;
  std::string inOriginal = {};
  std::string inFixed = {};
  std::string step = {};
  /// True if the two graphs are sure to differ there.
  bool isCertain = false;
};

/// Nothing if the obligation holds.
using Outcome = std::optional<Gap>;

} // namespace tftidy::prover
