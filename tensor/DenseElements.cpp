#include "tensor/DenseElements.h"

#include "dialects/tfpb/Tfpb.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace tftidy {
namespace {

using tensorflow::TensorProto;

/// A list that is too short stands for its last value, repeated. It is written out only up to this
/// many times its length.
constexpr std::int64_t mostGrowth = 16;

std::optional<std::int64_t> countElements(TensorType type) {
  constexpr std::int64_t highestRank = 254;
  if (!type.hasStaticShape() || type.getRank() > highestRank)
    return std::nullopt;
  std::optional<std::int64_t> count = 1;
  for (std::int64_t size : type.getShape())
    count = count ? llvm::checkedMul(*count, size) : count;
  return count;
}

/// `Element` has the size of one element of `type`.
template <typename Element, typename Listed>
Attribute fromList(TensorType type, const Listed &listed) {
  SmallVector<Element> values(listed.begin(), listed.end());
  std::int64_t count = type.getNumElements();
  if (std::ssize(values) > count || (values.size() > 1 && count > mostGrowth * std::ssize(values)))
    return nullptr;
  if (values.size() > 1)
    values.resize(count, Element(values.back()));
  else if (count > 0)
    values.resize(1);

  if constexpr (std::is_same_v<Element, bool> || std::is_same_v<Element, StringRef>)
    return DenseElementsAttr::get(type, ArrayRef(values));
  else
    return DenseElementsAttr::getFromRawBuffer(
        type, {reinterpret_cast<const char *>(values.data()), values.size_in_bytes()});
}

template <typename Element, typename Listed>
Attribute fromNumbers(TensorType type, StringRef content, const Listed &listed) {
  if (content.empty())
    return fromList<Element>(type, listed);
  if (content.size() % sizeof(Element) != 0 ||
      std::cmp_not_equal(content.size() / sizeof(Element), type.getNumElements()))
    return nullptr;
  if constexpr (std::is_same_v<Element, bool>)
    return fromList<bool>(type, content);
  else
    return DenseElementsAttr::getFromRawBuffer(type, {content.begin(), content.end()});
}

template <typename Part>
Attribute fromComplex(TensorType type, StringRef content,
                      const google::protobuf::RepeatedField<Part> &parts) {
  if (parts.size() % 2 != 0)
    return nullptr;
  SmallVector<std::complex<Part>> numbers;
  for (int index = 0; index < parts.size(); index += 2)
    numbers.emplace_back(parts[index], parts[index + 1]);
  return fromNumbers<std::complex<Part>>(type, content, numbers);
}

Attribute decode(TensorType type, const TensorProto &tensor) {
  StringRef content = tensor.tensor_content();
  switch (tensor.dtype()) {
  case tensorflow::DT_FLOAT:
    return fromNumbers<float>(type, content, tensor.float_val());
  case tensorflow::DT_DOUBLE:
    return fromNumbers<double>(type, content, tensor.double_val());
  case tensorflow::DT_HALF:
  case tensorflow::DT_BFLOAT16:
    return fromNumbers<std::uint16_t>(type, content, tensor.half_val());
  case tensorflow::DT_COMPLEX64:
    return fromComplex(type, content, tensor.scomplex_val());
  case tensorflow::DT_COMPLEX128:
    return fromComplex(type, content, tensor.dcomplex_val());
  case tensorflow::DT_BOOL:
    return fromNumbers<bool>(type, content, tensor.bool_val());
  case tensorflow::DT_INT8:
  case tensorflow::DT_UINT8:
    return fromNumbers<std::uint8_t>(type, content, tensor.int_val());
  case tensorflow::DT_INT16:
  case tensorflow::DT_UINT16:
    return fromNumbers<std::uint16_t>(type, content, tensor.int_val());
  case tensorflow::DT_INT32:
    return fromNumbers<std::int32_t>(type, content, tensor.int_val());
  case tensorflow::DT_UINT32:
    return fromNumbers<std::uint32_t>(type, content, tensor.uint32_val());
  case tensorflow::DT_INT64:
    return fromNumbers<std::int64_t>(type, content, tensor.int64_val());
  case tensorflow::DT_UINT64:
    return fromNumbers<std::uint64_t>(type, content, tensor.uint64_val());
  case tensorflow::DT_STRING:
    return content.empty() ? fromList<StringRef>(type, tensor.string_val()) : nullptr;
  default:
    return nullptr;
  }
}

} // namespace

DenseElementsAttr asDenseElements(Attribute attribute) {
  auto tensor = dyn_cast_if_present<tfpb::TensorAttr>(attribute);
  if (!tensor)
    return dyn_cast_if_present<DenseElementsAttr>(attribute);
  TensorProto message;
  if (!TensorType::isValidElementType(tensor.getDtype()) || !tensor.getShape() ||
      !tensor.getShape().hasRank() ||
      !message.ParseFromArray(tensor.getData(), static_cast<int>(tensor.getSize())))
    return nullptr;
  auto type = RankedTensorType::get(tensor.getShape().getShape(), tensor.getDtype());
  return countElements(type) ? cast_if_present<DenseElementsAttr>(decode(type, message)) : nullptr;
}

} // namespace tftidy
