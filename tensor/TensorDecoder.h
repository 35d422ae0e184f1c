// The elements of a TensorProto, as `Tensor::FromProto` in framework/tensor.cc reads them. They are
// either packed in `tensor_content` or in the list for their dtype. A list that is too short
// stands for its last element, repeated, and an empty one for zeros.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace tensorflow {
class TensorProto;
} // namespace tensorflow

namespace tftidy {

/// The number of elements in the list for the tensor's dtype. Nothing if that list is not decoded,
/// as for quantised dtypes and handles, or ends in half of a complex number.
std::optional<std::int64_t> listedElementCount(const tensorflow::TensorProto &proto);

/// These fill all of `elements`, whose size the caller takes from the shape.
llvm::Error decodeNumbers(const tensorflow::TensorProto &proto,
                          llvm::MutableArrayRef<char> elements);
llvm::Error decodeStrings(const tensorflow::TensorProto &proto,
                          llvm::MutableArrayRef<std::string> elements);

} // namespace tftidy
