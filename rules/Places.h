#pragma once

#include "analyzer/view/Graph.h"
#include "diagnostics/Finding.h"

namespace tftidy::rules {

Place placeOf(const Node &node);
/// The place of an op that is not a node.
Place placeOf(mlir::Operation *source, std::optional<llvm::StringRef> node = std::nullopt);

} // namespace tftidy::rules
