#include "backend/tensor/Arrays.h"

#include "exporters/protobuf/TensorEncoder.h"

#include "llvm/Support/LEB128.h"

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

/// All the lengths come first, as varints.
void setPackedStrings(const Tensor &tensor, llvm::StringRef bytes) {
  std::vector<std::uint64_t> lengths;
  for (std::int64_t index = 0; index < tensor.count(); ++index) {
    unsigned used = 0;
    const char *fault = nullptr;
    lengths.push_back(llvm::decodeULEB128(bytes.bytes_begin(), &used, bytes.bytes_end(), &fault));
    require(!fault, "the lengths of its strings are cut short");
    bytes = bytes.drop_front(used);
  }
  for (auto [text, length] : llvm::zip(tensor.strings(), lengths)) {
    require(length <= bytes.size(), "its strings are cut short");
    text = bytes.take_front(length);
    bytes = bytes.drop_front(length);
  }
}

/// A list that is too short stands for its last element, repeated, and an empty one for zeros.
/// An element is `parts` numbers of the list.
template <typename Part, typename Listed>
void setListed(llvm::MutableArrayRef<Part> target, const Listed &listed, std::size_t parts = 1) {
  std::size_t given = std::min<std::size_t>(listed.size() / parts * parts, target.size());
  std::copy_n(listed.begin(), given, target.begin());
  for (std::size_t index = given; index < target.size(); ++index)
    target[index] = given == 0 ? Part() : target[index - parts];
}

template <typename Part, typename Listed>
void setNumbers(const Tensor &tensor, const Listed &listed) {
  llvm::MutableArrayRef<char> bytes = tensor.mutableBytes();
  setListed<Part>({reinterpret_cast<Part *>(bytes.data()), bytes.size() / sizeof(Part)}, listed,
                  widthOf(tensor.dtype()) / sizeof(Part));
}

void setFromLists(const Tensor &tensor, const tensorflow::TensorProto &proto) {
  switch (tensor.dtype()) {
  case DType::String:
    return setListed(tensor.strings(), proto.string_val());
  case DType::F32:
    return setNumbers<float>(tensor, proto.float_val());
  case DType::F64:
    return setNumbers<double>(tensor, proto.double_val());
  case DType::C64:
    return setNumbers<float>(tensor, proto.scomplex_val());
  case DType::C128:
    return setNumbers<double>(tensor, proto.dcomplex_val());
  case DType::F16:
  case DType::BF16:
    return setNumbers<std::uint16_t>(tensor, proto.half_val());
  case DType::Bool:
    return setNumbers<std::uint8_t>(tensor, proto.bool_val());
  case DType::I8:
  case DType::U8:
    return setNumbers<std::uint8_t>(tensor, proto.int_val());
  case DType::I16:
  case DType::U16:
    return setNumbers<std::uint16_t>(tensor, proto.int_val());
  case DType::U32:
    return setNumbers<std::uint32_t>(tensor, proto.uint32_val());
  case DType::I64:
    return setNumbers<std::int64_t>(tensor, proto.int64_val());
  case DType::U64:
    return setNumbers<std::uint64_t>(tensor, proto.uint64_val());
  default:
    return setNumbers<std::int32_t>(tensor, proto.int_val());
  }
}

} // namespace

Tensor toTensor(const Array &array) {
  Tensor tensor(dtypeOfNumber(array.dtype), llvm::ArrayRef(array.shape));
  if (tensor.dtype() == DType::String)
    setListed(tensor.strings(), array.strings);
  else
    setBytes(tensor, array.bytes);
  return tensor;
}

Array toArray(const Tensor &tensor) {
  if (holdsObjects(tensor.dtype()))
    unsupported("a {0} cannot be stored as an array", tensor.dtype());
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
  if (proto.tensor_content().empty())
    setFromLists(tensor, proto);
  else if (tensor.dtype() == DType::String)
    setPackedStrings(tensor, proto.tensor_content());
  else
    setBytes(tensor, proto.tensor_content());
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
