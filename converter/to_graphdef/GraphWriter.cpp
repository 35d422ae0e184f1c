#include "converter/to_graphdef/GraphWriter.h"

#include "converter/Keys.h"
#include "converter/to_graphdef/BodyWriter.h"
#include "converter/to_graphdef/DerivedAttributes.h"
#include "tensor/TensorEncoder.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tftidy::to_graphdef {
namespace {

using Names = llvm::SmallVector<llvm::StringRef>;

/// The tensors that `tf.entry_function` lists under `key`, or `count` empty names.
Names listedNames(const Body &body, llvm::StringRef key, std::size_t count) {
  auto entry = body.source->getAttrOfType<mlir::DictionaryAttr>(keys::entryFunction);
  Names names;
  if (auto list = entry ? entry.getAs<mlir::StringAttr>(key) : nullptr)
    list.getValue().split(names, ',');
  if (names.size() != count)
    names.assign(count, "");
  for (llvm::StringRef &name : names) {
    name = name.trim();
    name.consume_back(":0");
  }
  return names;
}

Names argumentNamesOf(const Body &body) {
  Names names = listedNames(body, "inputs", body.arguments.size());
  for (auto [name, argument] : llvm::zip_equal(names, body.arguments))
    if (name.empty())
      name = declaredNameIn(argument->attributes);
  return names;
}

template <typename Entry>
llvm::Error describe(llvm::StringRef key, llvm::StringRef tensor, mlir::Type type, Entry &entry) {
  llvm::Expected<tensorflow::DataType> dtype = encodeDtype(tf_type::dropRef(type));
  if (!dtype)
    return dtype.takeError();
  entry.set_key(key.str());
  tensorflow::TensorInfo &info = *entry.mutable_value();
  info.set_name((tensor + (tensor.contains(':') ? "" : ":0")).str());
  info.set_dtype(*dtype);
  encodeShape(shapeOf(type), *info.mutable_tensor_shape());
  return llvm::Error::success();
}

class GraphWriter {
public:
  GraphWriter(const Body &body, Library &library, tensorflow::GraphDef &graph,
              tensorflow::SignatureDef &signature)
      : body(body), signature(signature),
        writer(body, /*isFunction=*/false, argumentNamesOf(body), library, *graph.mutable_node()) {}

  llvm::Error write() {
    for (const Node *argument : body.arguments)
      if (llvm::Error error = addPlaceholder(*argument))
        return error;
    if (llvm::Error error = writer.writeNodes())
      return error;
    return body.result ? addResults() : llvm::Error::success();
  }

private:
  llvm::Error addPlaceholder(const Node &argument) {
    const Value &value = argument.outputs.front();
    if (value.isRef() || !value.dtype)
      return refuse(argument, formatMessage("{0} is of type {1}, which a Placeholder cannot be",
                                            argument, tf_type::userName(value.type)));
    llvm::StringRef name = writer.nameOf(argument);
    auto placeholder = writer.addNode(name, ops::Placeholder, {}, value.type);
    if (!placeholder)
      return placeholder.takeError();
    placeholder->set_device(argument.device.str());
    return describe(name, name, value.type, *signature.add_inputs());
  }

  llvm::Error addResults() {
    Edges::Incoming returned = writer.edges.into(*body.result);
    Names listed = listedNames(body, "outputs", returned.data.size());
    auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(body.source);

    // One node gathers the effects, so that each result needs one edge.
    llvm::StringRef effects;
    if (!returned.controls.empty()) {
      effects = writer.names.claim(body.functionName);
      tensorflow::NodeDef &group = llvm::cantFail(writer.addNode(effects, ops::NoOp, {}, {}));
      for (const Node *control : returned.controls)
        group.add_input("^" + writer.nameOf(*control).str());
    }
    for (auto [index, value] : llvm::enumerate(returned.data)) {
      std::string name = listed[index].str();
      if (name.empty() && function)
        name = declaredNameIn(function.getResultAttrDict(index));
      if (llvm::Error error =
              addResult(*value, name.empty() ? "result" + std::to_string(index) : name, effects))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error addResult(const Value &value, llvm::StringRef name, llvm::StringRef effects) {
    if (!value.dtype)
      return refuse(*body.result, "TensorFlow has no dtype for " + displayName(value));
    std::string tensor = writer.nameOf(value);
    if (tensor == name && effects.empty())
      return describe(resultKeys.claim(name), tensor, value.type, *signature.add_outputs());

    auto identity = writer.addNode(writer.names.claim(name), ops::Identity, value.type, value.type);
    if (!identity)
      return identity.takeError();
    identity->add_input(tensor);
    if (!effects.empty())
      identity->add_input("^" + effects.str());
    return describe(resultKeys.claim(name), identity->name(), value.type, *signature.add_outputs());
  }

  const Body &body;
  tensorflow::SignatureDef &signature;
  BodyWriter writer;
  NameTable resultKeys{/*allowsLeadingUnderscore=*/true};
};

} // namespace

llvm::Error writeGraph(const Body &body, Library &library, tensorflow::GraphDef &graph,
                       tensorflow::SignatureDef &signature) {
  return GraphWriter(body, library, graph, signature).write();
}

} // namespace tftidy::to_graphdef
