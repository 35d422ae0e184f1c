// Finds the names of nodes and tensors in the parts of a meta graph that lie around its graph.
#pragma once

#include "dialects/ReferenceKind.h"

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace tftidy {

struct NamedTarget {
  ReferenceKind kind;
  std::string owner; ///< The key of the collection or signature, or the asset's file name.
  std::string text;  ///< "node" or "node:0".
};

/// What `encoded`, one value of a field of a MetaGraphDef, names; nothing if it is malformed.
std::optional<std::vector<NamedTarget>> targetsNamedBy(int fieldNumber, llvm::StringRef encoded);

} // namespace tftidy
