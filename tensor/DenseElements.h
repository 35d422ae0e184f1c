#pragma once

#include "mlir/IR/BuiltinAttributes.h"

namespace tftidy {

/// The elements of a constant, whether MLIR holds them or a TensorProto does. Null if the tensor is
/// damaged, has a dtype that MLIR cannot hold, or would take far more room than it has in the file.
mlir::DenseElementsAttr asDenseElements(mlir::Attribute attribute);

} // namespace tftidy
