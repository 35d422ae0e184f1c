#include "tensor/TensorEncoder.h"

#include "dialects/tf_type/DataType.h"
#include "dialects/tfpb/Tfpb.h"
#include "formats/Limits.h"

#include "mlir/IR/DialectResourceBlobManager.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

using namespace mlir;

namespace tftidy {
namespace {

using tensorflow::TensorProto;

/// Without a collector, protobuf prints its complaints.
struct Silence : google::protobuf::io::ErrorCollector {
  void AddError(int, int, const std::string &) override {}
};

llvm::Error parseMangled(StringRef text, TensorProto &tensor) {
  Silence silence;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&silence);
  parser.SetRecursionLimit(limits::messageDepth);
  if (!text.consume_front("tftensor$") || !parser.ParseFromString(text.str(), &tensor))
    return llvm::createStringError("it does not spell a TensorProto");
  return llvm::Error::success();
}

/// Adds an integer or a float to the list for the tensor's dtype.
void appendListed(const APInt &bits, bool isSigned, TensorProto &tensor) {
  switch (tensor.dtype()) {
  case tensorflow::DT_FLOAT:
    return tensor.add_float_val(bits.bitsToFloat());
  case tensorflow::DT_DOUBLE:
    return tensor.add_double_val(bits.bitsToDouble());
  case tensorflow::DT_COMPLEX64:
    return tensor.add_scomplex_val(bits.bitsToFloat());
  case tensorflow::DT_COMPLEX128:
    return tensor.add_dcomplex_val(bits.bitsToDouble());
  case tensorflow::DT_HALF:
  case tensorflow::DT_BFLOAT16:
    return tensor.add_half_val(static_cast<int>(bits.getZExtValue()));
  case tensorflow::DT_BOOL:
    return tensor.add_bool_val(bits.getBoolValue());
  case tensorflow::DT_INT64:
    return tensor.add_int64_val(bits.getSExtValue());
  case tensorflow::DT_UINT32:
    return tensor.add_uint32_val(bits.getZExtValue());
  case tensorflow::DT_UINT64:
    return tensor.add_uint64_val(bits.getZExtValue());
  default:
    return tensor.add_int_val(isSigned ? static_cast<int>(bits.getSExtValue())
                                       : static_cast<int>(bits.getZExtValue()));
  }
}

void encodeNumbers(DenseElementsAttr elements, TensorProto &tensor) {
  Type type = elements.getElementType();
  std::int64_t count = elements.isSplat() ? 1 : elements.getNumElements();
  bool isComplex = isa<ComplexType>(type);
  unsigned width = isComplex ? 64 : type.getIntOrFloatBitWidth();
  ArrayRef<char> raw = elements.getRawData();
  if (isa<FloatType>(type) && width <= 8)
    return tensor.set_float8_val(raw.data(), raw.size());
  if (count > 1 && width >= 8)
    return tensor.set_tensor_content(raw.data(), raw.size());

  for (std::int64_t index = 0; index < count; ++index) {
    if (isComplex) {
      std::complex<APFloat> number = elements.getValues<std::complex<APFloat>>()[index];
      appendListed(number.real().bitcastToAPInt(), false, tensor);
      appendListed(number.imag().bitcastToAPInt(), false, tensor);
    } else if (isa<FloatType>(type)) {
      appendListed(elements.getValues<APFloat>()[index].bitcastToAPInt(), false, tensor);
    } else {
      appendListed(elements.getValues<APInt>()[index], !type.isUnsignedInteger(), tensor);
    }
  }
}

llvm::Error encodeElements(ElementsAttr elements, TensorProto &tensor) {
  ShapedType type = elements.getShapedType();
  llvm::Expected<tensorflow::DataType> dtype = encodeDtype(type.getElementType());
  if (!dtype)
    return dtype.takeError();
  tensor.set_dtype(*dtype);
  encodeShape(tf_type::ShapeAttr::get(type.getContext(), type.getShape()),
              *tensor.mutable_tensor_shape());
  if (elements.empty())
    return llvm::Error::success();

  if (auto resource = dyn_cast<DenseResourceElementsAttr>(elements)) {
    if (!resource.getRawHandle().getBlob())
      return llvm::createStringError("its data was left out when the file was printed");
    tensor.set_tensor_content(resource.getData().data(), resource.getData().size());
  } else if (auto strings = dyn_cast<DenseStringElementsAttr>(elements)) {
    if (*dtype != tensorflow::DT_STRING)
      return llvm::createStringError("it gives strings for elements of type " +
                                     tf_type::userName(type));
    for (StringRef text : strings.getRawStringData())
      tensor.add_string_val(text.data(), text.size());
  } else if (auto numbers = dyn_cast<DenseElementsAttr>(elements)) {
    encodeNumbers(numbers, tensor);
  } else {
    return llvm::createStringError("a TensorProto cannot be sparse");
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<tensorflow::DataType> encodeDtype(Type type) {
  if (isa<NoneType>(type))
    return tensorflow::DT_INVALID;
  if (std::optional<int> number = tf_type::dataTypeOf(type))
    return static_cast<tensorflow::DataType>(*number);
  return llvm::createStringError("TensorFlow has no dtype for " + tf_type::userName(type));
}

void encodeShape(tf_type::ShapeAttr shape, tensorflow::TensorShapeProto &message) {
  message.set_unknown_rank(!shape.hasRank());
  for (std::int64_t size : shape.getShape())
    message.add_dim()->set_size(ShapedType::isDynamic(size) ? -1 : size);
}

bool isTensorAttribute(Attribute attribute) {
  if (auto text = dyn_cast<StringAttr>(attribute))
    return text.getValue().starts_with("tftensor$");
  return isa<tfpb::TensorAttr, tf_type::TensorProtoAttr, ElementsAttr>(attribute);
}

llvm::Error encodeTensor(Attribute attribute, TensorProto &tensor) {
  if (auto mapped = dyn_cast<tfpb::TensorAttr>(attribute)) {
    if (!tensor.ParseFromArray(mapped.getData(), static_cast<int>(mapped.getSize())))
      return llvm::createStringError("its tensor is damaged");
    return llvm::Error::success();
  }
  if (auto text = dyn_cast<StringAttr>(attribute))
    return parseMangled(text.getValue(), tensor);
  if (auto proto = dyn_cast<tf_type::TensorProtoAttr>(attribute))
    return parseMangled(proto.getValue(), tensor);
  return encodeElements(cast<ElementsAttr>(attribute), tensor);
}

} // namespace tftidy
