// The rules that the function form and the region form of each control flow op share.
#pragma once

#include "mlir/IR/Operation.h"

namespace tftidy::tf {

/// Checks that the first operand of a `Case` or `CaseRegion` can be a scalar.
mlir::LogicalResult verifyBranchIndex(mlir::Operation *op);

/// Checks the types along each edge of a `While` or `WhileRegion`.
mlir::LogicalResult verifyLoopTypes(mlir::Operation *op, mlir::TypeRange condArguments,
                                    mlir::TypeRange bodyArguments, mlir::TypeRange bodyResults);

} // namespace tftidy::tf
