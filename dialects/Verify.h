#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace tftidy {

/// Runs MLIR's verifier and then the rules that it cannot reach: those of unregistered ops, and
/// those of a SavedModel as a whole. Errors go to the context's diagnostic handler.
mlir::LogicalResult verifyModule(mlir::ModuleOp module);

} // namespace tftidy
