#include "importers/protobuf/SignatureDecoder.h"

#include "dialects/tf_type/DataType.h"
#include "formats/proto/graph.pb.h"

namespace tftidy {

OpDef decodeSignature(const tensorflow::OpDef &signature, OpDef::Origin origin,
                      AttributeDecoder &attributes, mlir::MLIRContext *context) {
  auto string = [&](const std::string &text) { return mlir::StringAttr::get(context, text); };
  auto stringIfSet = [&](const std::string &text) { return text.empty() ? nullptr : string(text); };
  auto decodeArgument = [&](const tensorflow::OpDef::ArgDef &argument) {
    mlir::Type dtype = tf_type::typeOfDataType(context, argument.type());
    return ArgDef{.name = string(argument.name()),
                  .dtype = dtype ? tf_type::dropRef(dtype) : nullptr,
                  .typeAttribute = stringIfSet(argument.type_attr()),
                  .typeListAttribute = stringIfSet(argument.type_list_attr()),
                  .countAttribute = stringIfSet(argument.number_attr()),
                  .isRef = argument.is_ref() || (dtype && tf_type::isRef(dtype))};
  };

  OpDef op{.name = string(signature.name()),
           .origin = origin,
           .isStateful = signature.is_stateful(),
           .removedInVersion = signature.deprecation().version()};
  for (const auto &argument : signature.input_arg())
    op.inputs.push_back(decodeArgument(argument));
  for (const auto &argument : signature.output_arg())
    op.outputs.push_back(decodeArgument(argument));
  for (const auto &attribute : signature.attr()) {
    AttrDef &decoded = op.attributes.emplace_back(AttrDef{.name = string(attribute.name())});
    decoded.setKind(attribute.type());
    if (attribute.has_default_value())
      decoded.defaultValue = attributes.decode(attribute.default_value());
    if (attribute.has_minimum())
      decoded.minimum = attribute.minimum();
    if (auto allowed =
            mlir::dyn_cast<mlir::ArrayAttr>(attributes.decode(attribute.allowed_values())))
      decoded.allowed.assign(allowed.begin(), allowed.end());
  }
  return op;
}

} // namespace tftidy
