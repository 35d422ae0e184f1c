#include "converter/to_graphdef/FunctionWriter.h"

#include "converter/Keys.h"
#include "converter/to_graphdef/BodyWriter.h"
#include "converter/to_graphdef/DerivedAttributes.h"
#include "exporters/protobuf/AttributeEncoder.h"
#include "tensor/TensorEncoder.h"

namespace tftidy::to_graphdef {
namespace {

using tensorflow::FunctionDef;

llvm::Error describeArgument(llvm::StringRef name, mlir::Type type,
                             tensorflow::OpDef::ArgDef &argument) {
  llvm::Expected<tensorflow::DataType> dtype = encodeDtype(tf_type::dropRef(type));
  if (!dtype)
    return dtype.takeError();
  argument.set_name(name.str());
  argument.set_type(*dtype);
  argument.set_is_ref(tf_type::isRef(type));
  return llvm::Error::success();
}

llvm::Error describeHandle(mlir::Type type, tensorflow::OpDef::ArgDef &argument) {
  for (mlir::TensorType subtype : tf_type::subtypesOf(type)) {
    llvm::Expected<tensorflow::DataType> dtype = encodeDtype(subtype);
    if (!dtype)
      return dtype.takeError();
    auto &held = *argument.add_handle_data();
    held.set_dtype(*dtype);
    encodeShape(shapeOf(subtype), *held.mutable_shape());
  }
  return llvm::Error::success();
}

template <typename Message>
void copyAttributes(mlir::DictionaryAttr attributes, ConversionWarnings &losses, Message &message) {
  for (mlir::NamedAttribute entry : attributes) {
    llvm::StringRef key = entry.getName();
    if (llvm::is_contained(
            {keys::entryFunction, keys::gradient, keys::isStateful, keys::resourceId}, key) ||
        !key.consume_front(keys::prefix))
      continue;
    typename Message::AttrEntry encoded;
    encoded.set_key(key.str());
    if (llvm::Error error = encodeAttribute(entry.getValue(), *encoded.mutable_value()))
      losses.add(formatMessage("the attribute {0} is dropped: {1}", quote(entry.getName()),
                               llvm::toString(std::move(error))));
    else
      *message.add_attr() = std::move(encoded);
  }
}

llvm::SmallVector<llvm::StringRef> argumentNamesOf(const Body &body) {
  return llvm::map_to_vector(body.arguments,
                             [](const Node *node) { return declaredNameIn(node->attributes); });
}

class FunctionWriter {
public:
  FunctionWriter(const Function &function, Library &library, FunctionDef &message)
      : function(function), body(*function.body), library(library), message(message),
        signature(*message.mutable_signature()),
        writer(body, /*isFunction=*/true, argumentNamesOf(body), library,
               *message.mutable_node_def()) {}

  llvm::Error write() {
    signature.set_name(function.name.str());
    signature.set_is_stateful(isStateful());
    if (body.kind == BodyKind::Function)
      copyAttributes(body.source->getAttrDictionary(), library.losses, message);
    if (llvm::Error error = writer.writeNodes())
      return error;

    Edges::Incoming returned = writer.edges.into(*body.result);
    addControlOutputs(returned.controls.getArrayRef());
    if (llvm::Error error =
            addSignature(llvm::ArrayRef(returned.data).take_front(function.returnedCount)))
      return refuse(body.source, formatMessage("the signature of {0} cannot be written: {1}", body,
                                               llvm::toString(std::move(error))));
    return llvm::Error::success();
  }

private:
  bool isStateful() const {
    if (body.source->hasAttr(keys::isStateful) || body.source->hasAttr("is_stateful"))
      return true;
    return !library.isFromGraphDef && llvm::any_of(body.nodes, [](const Node *node) {
      return node->isOp() && hasEffect(*node);
    });
  }

  llvm::Error addParameter(unsigned index, const Function::Parameter &parameter) {
    const Node *node = parameter.argument;
    auto &argument = *signature.add_input_arg();
    if (llvm::Error error = describeArgument(
            node ? writer.nameOf(*node) : writer.names.claim("unused"), parameter.type, argument))
      return error;

    FunctionDef::ArgAttrEntry attributes;
    attributes.set_key(index);
    if (node)
      copyAttributes(node->attributes, library.losses, *attributes.mutable_value());
    if (!attributes.value().attr().empty())
      *message.add_arg_attr() = std::move(attributes);
    if (auto id = node ? node->intAttribute(keys::resourceId) : std::nullopt) {
      auto &entry = *message.add_resource_arg_unique_id();
      entry.set_key(index);
      entry.set_value(static_cast<std::uint32_t>(*id));
    }
    return describeHandle(parameter.type, argument);
  }

  llvm::Error addResult(const std::string &tensor, mlir::Type type) {
    const std::string &name = function.resultNames[message.ret_size()];
    auto &entry = *message.add_ret();
    entry.set_key(name);
    entry.set_value(tensor);
    return describeArgument(name, tf_type::dropRef(type), *signature.add_output_arg());
  }

  llvm::Error addSignature(llvm::ArrayRef<const Value *> returned) {
    for (auto [index, parameter] : llvm::enumerate(function.parameters))
      if (llvm::Error error = addParameter(index, parameter))
        return error;
    for (const Value *value : returned)
      if (llvm::Error error = addResult(writer.nameOf(*value), value->type))
        return error;
    std::size_t end = function.parameters.size();
    for (std::size_t index : llvm::seq(end - function.passedOnCount, end))
      if (llvm::Error error =
              addResult(signature.input_arg(index).name(), function.parameters[index].type))
        return error;
    return llvm::Error::success();
  }

  void addControlOutputs(llvm::ArrayRef<const Node *> controls) {
    auto listed = body.source->getAttrOfType<mlir::ArrayAttr>(keys::controlOutputs);
    NameTable names(/*allowsLeadingUnderscore=*/true);
    for (auto [index, node] : llvm::enumerate(controls)) {
      auto declared = listed && listed.size() == controls.size()
                          ? mlir::dyn_cast<mlir::StringAttr>(listed[index])
                          : nullptr;
      auto &entry = *message.add_control_ret();
      entry.set_key(names.claim(declared ? declared.getValue() : writer.nameOf(*node)).str());
      entry.set_value(writer.nameOf(*node).str());
      signature.add_control_output(entry.key());
    }
  }

  const Function &function;
  const Body &body;
  Library &library;
  FunctionDef &message;
  tensorflow::OpDef &signature;
  BodyWriter writer;
};

} // namespace

llvm::Error writeFunction(const Function &function, Library &library,
                          tensorflow::FunctionDefLibrary &message) {
  if (auto gradient = function.body->source->getAttrOfType<mlir::SymbolRefAttr>(keys::gradient)) {
    tensorflow::GradientDef &entry = *message.add_gradient();
    entry.set_function_name(function.name.str());
    entry.set_gradient_func(gradient.getLeafReference().str());
  }
  return FunctionWriter(function, library, *message.add_function()).write();
}

} // namespace tftidy::to_graphdef
