#pragma once

#include "mlir/IR/BuiltinAttributes.h"

namespace tftidy {

/// The elements of a constant, whether MLIR holds them or a TensorProto does. Null if the tensor is
/// damaged, has a dtype that MLIR cannot hold, or would take far more room than it has in the file.
mlir::DenseElementsAttr asDenseElements(mlir::Attribute attribute);

/// The same for an encoded TensorProto, whose dtype and shape are those of `type`. Null if it lists
/// several elements, and has more than `mostGrowth` times as many.
mlir::DenseElementsAttr decodeDenseElements(mlir::RankedTensorType type, llvm::StringRef encoded,
                                            std::int64_t mostGrowth);

} // namespace tftidy
