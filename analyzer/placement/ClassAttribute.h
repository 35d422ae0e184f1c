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

/// The one entry of a `_class` that a protobuf's node keeps out of `Node::attributes`; else "".
llvm::StringRef plainClassOf(const Node &node);

/// `Node::attributes`, with `_class` wherever that is kept.
mlir::DictionaryAttr allAttributesOf(const Node &node);

} // namespace tftidy
