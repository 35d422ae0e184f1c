#include "exporters/protobuf/AttributeEncoder.h"

#include "dialects/tf_type/DataType.h"
#include "formats/proto/graph.pb.h"
#include "tensor/TensorEncoder.h"

using namespace mlir;

namespace tftidy {
namespace {

using tensorflow::AttrValue;

llvm::Error encodeFunction(SymbolRefAttr name, ArrayRef<NamedAttribute> attributes,
                           tensorflow::NameAttrList &function) {
  function.set_name(name.getLeafReference().str());
  for (NamedAttribute attribute : attributes) {
    auto &entry = *function.add_attr();
    entry.set_key(attribute.getName().str());
    if (llvm::Error error = encodeAttribute(attribute.getValue(), *entry.mutable_value()))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error moveIntoList(AttrValue &element, AttrValue::ListValue &list) {
  switch (element.value_case()) {
  case AttrValue::kS:
    list.add_s(std::move(*element.mutable_s()));
    break;
  case AttrValue::kI:
    list.add_i(element.i());
    break;
  case AttrValue::kF:
    list.add_f(element.f());
    break;
  case AttrValue::kB:
    list.add_b(element.b());
    break;
  case AttrValue::kType:
    list.add_type(element.type());
    break;
  case AttrValue::kShape:
    *list.add_shape() = std::move(*element.mutable_shape());
    break;
  case AttrValue::kTensor:
    *list.add_tensor() = std::move(*element.mutable_tensor());
    break;
  case AttrValue::kFunc:
    *list.add_func() = std::move(*element.mutable_func());
    break;
  default:
    return llvm::createStringError("a list cannot hold a list, a placeholder or an empty value");
  }
  return llvm::Error::success();
}

llvm::Error encodeList(ArrayRef<Attribute> elements, AttrValue::ListValue &list) {
  AttrValue encoded;
  for (Attribute element : elements) {
    if (llvm::Error error = encodeAttribute(element, encoded))
      return error;
    if (llvm::Error error = moveIntoList(encoded, list))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error encodeInteger(IntegerAttr integer, AttrValue &value) {
  APInt bits = integer.getValue();
  if (bits.getBitWidth() > 64)
    return llvm::createStringError("an integer has at most 64 bits");
  value.set_i(integer.getType().isUnsignedInteger() ? bits.getZExtValue() : bits.getSExtValue());
  return llvm::Error::success();
}

void encodeArgument(const ArgDef &argument, tensorflow::OpDef::ArgDef &message) {
  message.set_name(argument.name.str());
  if (std::optional<int> dtype =
          argument.dtype ? tf_type::dataTypeOf(argument.dtype) : std::nullopt)
    message.set_type(static_cast<tensorflow::DataType>(*dtype));
  if (argument.typeAttribute)
    message.set_type_attr(argument.typeAttribute.str());
  if (argument.typeListAttribute)
    message.set_type_list_attr(argument.typeListAttribute.str());
  if (argument.countAttribute)
    message.set_number_attr(argument.countAttribute.str());
  message.set_is_ref(argument.isRef);
}

void encodeAttributeDefinition(const AttrDef &attribute, tensorflow::OpDef::AttrDef &message) {
  message.set_name(attribute.name.str());
  message.set_type(attribute.kindSpelling());
  if (attribute.defaultValue && !isa<UnitAttr>(attribute.defaultValue) &&
      llvm::errorToBool(encodeAttribute(attribute.defaultValue, *message.mutable_default_value())))
    message.clear_default_value();
  message.set_has_minimum(attribute.minimum.has_value());
  message.set_minimum(attribute.minimum.value_or(0));
  if (!attribute.allowed.empty() &&
      llvm::errorToBool(
          encodeList(attribute.allowed, *message.mutable_allowed_values()->mutable_list())))
    message.clear_allowed_values();
}

} // namespace

llvm::Error encodeAttribute(Attribute attribute, AttrValue &value) {
  value.Clear();
  if (Type type = tf_type::asTypeAttr(attribute)) {
    llvm::Expected<tensorflow::DataType> dtype = encodeDtype(type);
    if (!dtype)
      return dtype.takeError();
    value.set_type(*dtype);
  } else if (tf_type::ShapeAttr shape = tf_type::asShapeAttr(attribute)) {
    encodeShape(shape, *value.mutable_shape());
  } else if (isTensorAttribute(attribute)) {
    return encodeTensor(attribute, *value.mutable_tensor());
  } else if (auto text = dyn_cast<StringAttr>(attribute)) {
    value.set_s(text.str());
  } else if (auto flag = dyn_cast<BoolAttr>(attribute)) {
    value.set_b(flag.getValue());
  } else if (auto integer = dyn_cast<IntegerAttr>(attribute)) {
    return encodeInteger(integer, value);
  } else if (auto number = dyn_cast<FloatAttr>(attribute)) {
    value.set_f(number.getType().isF32() ? number.getValue().convertToFloat()
                                         : static_cast<float>(number.getValueAsDouble()));
  } else if (auto list = dyn_cast<ArrayAttr>(attribute)) {
    return encodeList(list.getValue(), *value.mutable_list());
  } else if (auto narrow = dyn_cast<DenseI32ArrayAttr>(attribute)) {
    value.mutable_list()->mutable_i()->Add(narrow.asArrayRef().begin(), narrow.asArrayRef().end());
  } else if (auto wide = dyn_cast<DenseI64ArrayAttr>(attribute)) {
    value.mutable_list()->mutable_i()->Add(wide.asArrayRef().begin(), wide.asArrayRef().end());
  } else if (auto symbol = dyn_cast<SymbolRefAttr>(attribute)) {
    return encodeFunction(symbol, {}, *value.mutable_func());
  } else if (auto function = dyn_cast<tf_type::FuncAttr>(attribute)) {
    return encodeFunction(function.getName(), function.getAttrs().getValue(),
                          *value.mutable_func());
  } else if (auto placeholder = dyn_cast<tf_type::PlaceholderAttr>(attribute)) {
    value.set_placeholder(placeholder.getValue().str());
  } else if (!isa<UnitAttr>(attribute)) {
    return llvm::createStringError("an AttrValue cannot hold a " +
                                   attribute.getAbstractAttribute().getName() + " attribute");
  }
  return llvm::Error::success();
}

void encodeSignature(const OpDef &op, tensorflow::OpDef &signature) {
  signature.Clear();
  signature.set_name(op.name.str());
  for (const ArgDef &argument : op.inputs)
    encodeArgument(argument, *signature.add_input_arg());
  for (const ArgDef &argument : op.outputs)
    encodeArgument(argument, *signature.add_output_arg());
  for (const AttrDef &attribute : op.attributes)
    encodeAttributeDefinition(attribute, *signature.add_attr());
  signature.set_is_stateful(op.isStateful);
  if (op.removedInVersion)
    signature.mutable_deprecation()->set_version(op.removedInVersion);
}

} // namespace tftidy
