#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace tftidy::tf_saved_model {

/// Checks how the functions, global tensors and initializers directly in `module` fit together.
/// Those that are not valid by themselves are passed over.
mlir::LogicalResult verifyModuleRules(mlir::ModuleOp module, mlir::SymbolTableCollection &symbols);

} // namespace tftidy::tf_saved_model
