#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace tftidy {

/// The dialects of MLIR itself that occur in TensorFlow's files. Their headers are slow to compile,
/// so this has a file to itself.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

} // namespace tftidy
