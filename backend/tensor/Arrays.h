// Tensors from and to the forms in which files and graphs hold them.
#pragma once

#include "backend/tensor/Tensor.h"
#include "formats/Array.h"

#include "mlir/IR/Attributes.h"

namespace tftidy::backend {

Tensor toTensor(const Array &array);
/// Fails for handles and variants.
Array toArray(const Tensor &tensor);

/// A constant in any of its spellings.
using Allocator = llvm::function_ref<Tensor(DType, const Shape &)>;
Tensor decodeConstant(mlir::Attribute attribute, Allocator allocate);

} // namespace tftidy::backend
