#include "tensor/DenseElements.h"

#include "dialects/tfpb/Tfpb.h"
#include "formats/Array.h"
#include "formats/proto/tensor.pb.h"
#include "tensor/PartialShape.h"
#include "tensor/TensorDecoder.h"

using namespace mlir;

namespace tftidy {
namespace {

using tensorflow::TensorProto;

/// A list that is too short is written out only up to this many times its length.
constexpr std::int64_t usualGrowth = 16;

DenseElementsAttr fromBytes(RankedTensorType type, ArrayRef<char> bytes) {
  if (!type.getElementType().isInteger(1))
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  SmallVector<bool> flags(bytes.begin(), bytes.end());
  return DenseElementsAttr::get(type, ArrayRef(flags));
}

/// `count` is that of `type`, or 1 for a splat.
DenseElementsAttr fromList(RankedTensorType type, const TensorProto &proto, std::size_t count) {
  if (proto.dtype() == tensorflow::DT_STRING) {
    std::vector<std::string> strings(count);
    llvm::cantFail(decodeStrings(proto, strings));
    SmallVector<StringRef> views(strings.begin(), strings.end());
    return DenseElementsAttr::get(type, ArrayRef(views));
  }
  std::vector<char> bytes(count * storedElementBytes(proto.dtype()));
  llvm::cantFail(decodeNumbers(proto, bytes));
  return fromBytes(type, bytes);
}

} // namespace

DenseElementsAttr decodeDenseElements(RankedTensorType type, StringRef encoded,
                                      std::int64_t mostGrowth) {
  std::optional<std::int64_t> count = numElements(type.getShape());
  TensorProto proto;
  if (!count || !proto.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
    return nullptr;
  std::optional<std::int64_t> listed = listedElementCount(proto);
  if (!listed)
    return nullptr;
  if (StringRef content = proto.tensor_content(); !content.empty())
    return content.size() == *count * storedElementBytes(proto.dtype())
               ? fromBytes(type, {content.begin(), content.end()})
               : nullptr;
  if (*listed > *count || (*listed > 1 && *count > mostGrowth * *listed))
    return nullptr;
  return fromList(type, proto, *listed > 1 ? *count : std::min<std::int64_t>(*count, 1));
}

DenseElementsAttr asDenseElements(Attribute attribute) {
  auto tensor = dyn_cast_if_present<tfpb::TensorAttr>(attribute);
  if (!tensor)
    return dyn_cast_if_present<DenseElementsAttr>(attribute);
  if (!TensorType::isValidElementType(tensor.getDtype()) || !tensor.getShape() ||
      !tensor.getShape().hasRank())
    return nullptr;
  return decodeDenseElements(RankedTensorType::get(tensor.getShape().getShape(), tensor.getDtype()),
                             tensor.getEncoded(), usualGrowth);
}

} // namespace tftidy
