// Tensors from and to the forms in which files and graphs hold them.
#pragma once

#include "backend/tensor/Tensor.h"
#include "formats/Array.h"

#include "mlir/IR/Attributes.h"

namespace tensorflow {
class TensorProto;
} // namespace tensorflow

namespace tftidy::backend {

Tensor toTensor(const Array &array);
/// Fails for handles and variants.
Array toArray(const Tensor &tensor);

/// With -1 for each size that is unknown.
Shape toShape(llvm::ArrayRef<std::int64_t> sizes);
/// Nothing if the attribute is null or no shape, or if the rank is unknown.
std::optional<Shape> decodeShape(mlir::Attribute attribute);

/// A constant in any of its spellings.
using Allocator = llvm::function_ref<Tensor(DType, const Shape &)>;
Tensor decodeConstant(mlir::Attribute attribute, Allocator allocate);
Tensor decodeTensor(const tensorflow::TensorProto &proto, Allocator allocate);

} // namespace tftidy::backend
