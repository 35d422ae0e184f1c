#pragma once

#include "analyzer/view/Graph.h"
#include "diagnostics/Finding.h"

namespace tftidy::rules {

ModelLocation locationOf(const Node &node);
/// The place of an op that is not a node.
ModelLocation locationOf(mlir::Operation *source,
                         std::optional<llvm::StringRef> node = std::nullopt);

} // namespace tftidy::rules
