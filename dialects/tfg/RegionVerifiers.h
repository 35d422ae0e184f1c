// Each of these serves the plain, the stateless and the stateful variant of an op.
#pragma once

#include "mlir/IR/Operation.h"

namespace tftidy::tfg {

mlir::LogicalResult verifyBranchRegions(mlir::Operation *op);
mlir::LogicalResult verifyWhileRegions(mlir::Operation *op);
mlir::LogicalResult verifyForRegion(mlir::Operation *op);

} // namespace tftidy::tfg
