#pragma once

#include "dialects/tf_type/TfType.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// The DataType of an element type, or of a tensor's. `none` is DT_INVALID.
llvm::Expected<tensorflow::DataType> encodeDtype(mlir::Type type);

void encodeShape(tf_type::ShapeAttr shape, tensorflow::TensorShapeProto &message);

/// Whether `attribute` is a constant tensor, in any of its spellings.
bool isTensorAttribute(mlir::Attribute attribute);

/// A tensor whose elements are all the same is written with one of them.
llvm::Error encodeTensor(mlir::Attribute attribute, tensorflow::TensorProto &tensor);

} // namespace tftidy
