#pragma once

#include "dialects/tfpb/Tfpb.h"

namespace tftidy::to_mlir {

/// A tensor type with this shape; unranked if `shape` is null.
mlir::TensorType tensorOf(mlir::Type dtype, tf_type::ShapeAttr shape = nullptr);

/// Dense elements where those can say the same in little room, and otherwise a `tensor_proto`.
/// Null if the tensor is damaged.
mlir::Attribute spellTensor(tfpb::TensorAttr tensor);

} // namespace tftidy::to_mlir
