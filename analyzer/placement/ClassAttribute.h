#pragma once

#include "analyzer/view/Graph.h"

namespace tftidy {

/// A node's `_class` attribute.
struct ClassAttribute {
  static ClassAttribute of(const Node &node);

  /// What follows "loc:@" in each entry that has it.
  llvm::SmallVector<llvm::StringRef, 2> targets;
  /// The entries without that prefix, which TensorFlow ignores.
  llvm::SmallVector<llvm::StringRef, 0> ignored;
  /// True if the attribute is there but is not a list of strings.
  bool isMalformed = false;
};

} // namespace tftidy
