#pragma once

#include "dialects/common/Properties.h"
#include "dialects/tf/TfDialect.h.inc"
#include "dialects/tf_type/TfType.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"

#define GET_OP_CLASSES
#include "dialects/tf/TfOps.h.inc"

namespace tftidy::tf {

/// Checks an unregistered op of this dialect, in a module whose registered ops are valid.
mlir::LogicalResult verifyOrdinaryOp(mlir::Operation *op, mlir::SymbolTableCollection &symbols);

} // namespace tftidy::tf
