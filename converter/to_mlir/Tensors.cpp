#include "converter/to_mlir/Tensors.h"

#include "formats/proto/tensor.pb.h"
#include "tensor/DenseElements.h"

#include <google/protobuf/text_format.h>

using namespace mlir;

namespace tftidy::to_mlir {

TensorType tensorOf(Type dtype, tf_type::ShapeAttr shape) {
  if (!shape || !shape.hasRank())
    return UnrankedTensorType::get(dtype);
  return RankedTensorType::get(shape.getShape(), dtype);
}

Attribute spellTensor(tfpb::TensorAttr tensor) {
  if (Attribute dense = asDenseElements(tensor))
    return dense;
  tensorflow::TensorProto message;
  if (!TensorType::isValidElementType(tensor.getDtype()) ||
      !message.ParseFromArray(tensor.getData(), static_cast<int>(tensor.getSize())))
    return nullptr;
  TensorType type = tensorOf(tensor.getDtype(), tensor.getShape());

  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetHideUnknownFields(true);
  std::string text;
  printer.PrintToString(message, &text);
  return tf_type::TensorProtoAttr::get(tensor.getContext(), type, "tftensor$" + text);
}

} // namespace tftidy::to_mlir
