#include "backend/tensor/Arrays.h"

#include "tensor/TensorDecoder.h"
#include "tensor/TensorEncoder.h"

namespace tftidy::backend {
namespace {

DType dtypeOfNumber(int dataType) {
  std::optional<DType> dtype = findDType(dataType);
  if (!dtype || holdsObjects(*dtype))
    unsupported("stored tensors of {0} cannot be run", tensorflow::DataType_Name(dataType));
  return *dtype;
}

void setBytes(const Tensor &tensor, llvm::StringRef bytes) {
  llvm::MutableArrayRef<char> target = tensor.mutableBytes();
  require(bytes.size() == target.size(), "{0} bytes do not fill {1}", bytes.size(), tensor);
  llvm::copy(bytes, target.begin());
}

} // namespace

Tensor toTensor(const Array &array) {
  Tensor tensor(dtypeOfNumber(array.dtype), llvm::ArrayRef(array.shape));
  if (tensor.dtype() == DType::String)
    llvm::copy(llvm::ArrayRef(array.strings).take_front(tensor.count()), tensor.strings().begin());
  else
    setBytes(tensor, array.bytes);
  return tensor;
}

Array toArray(const Tensor &tensor) {
  if (holdsObjects(tensor.dtype()))
    unsupported("a tensor of {0} cannot be stored as an array", tensor.dtype());
  Array array{.dtype = static_cast<tensorflow::DataType>(tensor.dtype()),
              .shape = {tensor.shape().begin(), tensor.shape().end()}};
  if (tensor.dtype() == DType::String)
    array.strings = tensor.strings().vec();
  else
    array.bytes = tensor.bytes();
  return array;
}

Tensor decodeConstant(mlir::Attribute attribute, Allocator allocate) {
  require(attribute && isTensorAttribute(attribute), "its value is not a tensor");
  tensorflow::TensorProto proto;
  if (llvm::Error error = encodeTensor(attribute, proto))
    fail("its value cannot be read: {0}", llvm::toString(std::move(error)));
  return decodeTensor(proto, allocate);
}

Tensor decodeTensor(const tensorflow::TensorProto &proto, Allocator allocate) {
  Shape shape;
  for (const auto &dim : proto.tensor_shape().dim())
    shape.push_back(dim.size());
  Tensor tensor = allocate(dtypeOfNumber(proto.dtype()), shape);
  if (static_cast<int>(tensor.dtype()) != proto.dtype()) {
    // Quantised numbers are written as the integers that hold them are.
    tensorflow::TensorProto plain = proto;
    plain.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
    return decodeTensor(plain, allocate);
  }
  if (llvm::Error error = tensor.dtype() == DType::String
                              ? decodeStrings(proto, tensor.strings())
                              : decodeNumbers(proto, tensor.mutableBytes()))
    fail("{0}", llvm::toString(std::move(error)));
  return tensor;
}

Shape toShape(llvm::ArrayRef<std::int64_t> sizes) {
  Shape shape = sizes;
  for (std::int64_t &size : shape)
    size = std::max<std::int64_t>(size, -1);
  return shape;
}

std::optional<Shape> decodeShape(mlir::Attribute attribute) {
  tf_type::ShapeAttr shape = attribute ? tf_type::asShapeAttr(attribute) : nullptr;
  return shape && shape.hasRank() ? std::optional(toShape(shape.getShape())) : std::nullopt;
}

} // namespace tftidy::backend
