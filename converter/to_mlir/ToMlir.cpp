#include "converter/to_mlir/ToMlir.h"

#include "converter/Keys.h"
#include "converter/to_mlir/Attributes.h"
#include "converter/to_mlir/ExecutorGraph.h"
#include "converter/to_mlir/Order.h"
#include "converter/to_mlir/Tensors.h"
#include "dialects/Locations.h"
#include "dialects/Verify.h"
#include "dialects/tf/Tf.h"
#include "dialects/tf_executor/TfExecutor.h"
#include "formats/ReadError.h"
#include "formats/proto/graph.pb.h"
#include "formats/protobuf/TextPrinter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tftidy {
namespace {

using mlir::func::FuncOp;
using tensorflow::FunctionDef;

void warnOfDroppedFields(const tensorflow::GraphDef &message, ConversionWarnings &losses) {
  bool hasDebugInfo = message.debug_info().ByteSizeLong() > 0;
  bool hasFullTypes = false;
  auto visit = [&](const auto &nodes) {
    for (const tensorflow::NodeDef &node : nodes) {
      hasDebugInfo |= node.has_experimental_debug_info();
      hasFullTypes |= node.has_experimental_type();
    }
  };
  visit(message.node());
  for (const FunctionDef &function : message.library().function())
    visit(function.node_def());

  if (hasDebugInfo)
    losses.add("the debug information is dropped");
  if (hasFullTypes)
    losses.add("the `experimental_type` of each node is dropped");
  if (!message.library().registered_gradients().empty())
    losses.add("the library's `registered_gradients` are dropped");
  for (const std::string &field : listUnknownFields(message))
    losses.add(field + " is unknown, and is dropped");
}

/// The subtypes of a handle are what the signature says that it holds.
mlir::Type typeOfArgument(const Node &node, const tensorflow::OpDef::ArgDef &argument) {
  mlir::MLIRContext *context = node.source->getContext();
  llvm::SmallVector<mlir::TensorType> subtypes;
  for (const auto &held : argument.handle_data()) {
    mlir::Type dtype = tf_type::typeOfDataType(context, held.dtype());
    auto sizes = llvm::map_to_vector(held.shape().dim(), [](const auto &dim) -> std::int64_t {
      return dim.size() < 0 ? mlir::ShapedType::kDynamic : dim.size();
    });
    if (dtype)
      subtypes.push_back(to_mlir::tensorOf(
          dtype, tf_type::ShapeAttr::get(context, sizes, held.shape().unknown_rank())));
  }
  mlir::Type dtype = node.outputs.front().dtype;
  if (mlir::isa<tf_type::ResourceType>(dtype))
    dtype = tf_type::ResourceType::get(context, subtypes);
  else if (mlir::isa<tf_type::VariantType>(dtype))
    dtype = tf_type::VariantType::get(context, subtypes);
  return to_mlir::tensorOf(dtype);
}

llvm::Error verify(mlir::ModuleOp module) {
  std::string cause;
  mlir::ScopedDiagnosticHandler handler(module.getContext(), [&](mlir::Diagnostic &diagnostic) {
    std::optional<llvm::StringRef> name = nodeNameOf(diagnostic.getLocation());
    if (cause.empty())
      cause = (name ? "at " + quote(*name) + ", " : "") + diagnostic.str();
  });
  if (mlir::succeeded(verifyModule(module)))
    return llvm::Error::success();
  return readError("the graph would not be valid MLIR: " + cause +
                   "; 'tf-tidy check' lists such faults");
}

class ModuleWriter {
public:
  ModuleWriter(mlir::ModuleOp module, to_mlir::Outputs outputs,
               BodyMap<std::vector<const Node *>> orders)
      : module(module), builder(module.getContext()), outputs(std::move(outputs)),
        orders(std::move(orders)) {}

  /// The view has the top-level graph first, and then the functions in the library's order.
  llvm::Error write(const Graph &graph, const tensorflow::FunctionDefLibrary &library,
                    ConversionWarnings &losses) {
    addVersions(graph.versions);
    for (auto [body, message] : llvm::zip_equal(llvm::drop_begin(graph.bodies), library.function()))
      if (llvm::Error error = addFunction(body, message))
        return error;
    for (const tensorflow::GradientDef &gradient : library.gradient())
      if (FuncOp function = functions.lookup(gradient.function_name());
          function && !gradient.gradient_func().empty())
        function->setAttr(keys::gradient,
                          mlir::SymbolRefAttr::get(builder.getContext(), gradient.gradient_func()));

    for (const Node *node : graph.nodes)
      if (node->call)
        declareMissingCallees(*node, losses);

    std::string name = "main";
    while (functions.contains(name))
      name += "_graph";
    builder.setInsertionPointToStart(module.getBody());
    FuncOp main = declare(name, {});
    main->setAttr(keys::graphDef, builder.getUnitAttr());
    return define(main, graph.bodies.front());
  }

private:
  void addVersions(tf_type::VersionAttr versions) {
    module->setAttr(keys::versions,
                    builder.getDictionaryAttr(
                        {{"producer", builder.getI32IntegerAttr(versions.getProducer())},
                         {"min_consumer", builder.getI32IntegerAttr(versions.getMinConsumer())},
                         {"bad_consumers", builder.getI32ArrayAttr(versions.getBadConsumers())}}));
  }

  FuncOp declare(llvm::StringRef name, mlir::TypeRange arguments) {
    return functions[name] = FuncOp::create(builder, builder.getUnknownLoc(), name,
                                            builder.getFunctionType(arguments, {}));
  }

  /// TensorFlow imports a call to a function that the library lacks, but MLIR needs its symbol.
  void declareMissingCallees(const Node &node, ConversionWarnings &losses) {
    auto typeOf = [&](const Value &value) -> mlir::Type {
      return to_mlir::tensorOf(value.dtype ? tf_type::dropRef(value.dtype)
                                           : builder.getType<tf_type::OpaqueTensorType>());
    };
    for (const Invocation &invocation : node.call->invocations) {
      if (functions.contains(invocation.callee))
        continue;
      losses.add(formatMessage("the library lacks function {0}, so it is declared with no body",
                               quote(invocation.callee)));
      llvm::SmallVector<mlir::Type> arguments;
      for (const Input &input : llvm::drop_begin(
               node.inputs, std::min<std::size_t>(node.call->firstPassedInput, node.inputs.size())))
        arguments.push_back(typeOf(*input.value));
      auto results = llvm::map_to_vector(node.outputs, typeOf);
      if (invocation.attribute == "cond")
        results = {to_mlir::tensorOf(builder.getI1Type())};

      builder.setInsertionPointToEnd(module.getBody());
      FuncOp function = declare(invocation.callee, {});
      function.setFunctionType(builder.getFunctionType(arguments, results));
      function.setPrivate();
    }
  }

  llvm::Error define(FuncOp function, const Body &body) {
    builder.setInsertionPointToEnd(function.addEntryBlock());
    llvm::Expected<mlir::ValueRange> results =
        to_mlir::writeExecutorGraph(body, orders[body], outputs, function.getArguments(), builder);
    if (!results)
      return results.takeError();
    mlir::func::ReturnOp::create(builder, builder.getUnknownLoc(), *results);
    function.setFunctionType(builder.getFunctionType(function.getArgumentTypes(), *results));
    return llvm::Error::success();
  }

  llvm::Error addFunction(const Body &body, const FunctionDef &message) {
    const tensorflow::OpDef &signature = message.signature();
    if (body.functionName.empty() || functions.contains(body.functionName))
      return refuse(body.source, displayName(body) + " has no name of its own, which MLIR needs");
    auto hasDtype = [](const Node *node) { return node->outputs.front().dtype; };
    if (body.isGeneric || !llvm::all_of(body.arguments, hasDtype) ||
        std::cmp_not_equal(body.result->inputs.size(), signature.output_arg_size()))
      return refuse(body.source, displayName(body) +
                                     " is a template, or lacks the type of an argument; "
                                     "an MLIR function has fixed types");

    llvm::SmallVector<mlir::Type> types;
    for (auto [node, argument] : llvm::zip_equal(body.arguments, signature.input_arg()))
      types.push_back(typeOfArgument(*node, argument));
    builder.setInsertionPointToEnd(module.getBody());
    FuncOp function = declare(body.functionName, types);
    function.setPrivate();
    if (llvm::Error error = define(function, body))
      return error;
    if (llvm::Error error = describe(function, body, message))
      return refuse(body.source, displayName(body) + " cannot be written as MLIR: its " +
                                     llvm::toString(std::move(error)));
    return llvm::Error::success();
  }

  llvm::Error describe(FuncOp function, const Body &body, const FunctionDef &message) {
    llvm::SmallVector<mlir::DictionaryAttr> arguments;
    for (const Node *node : body.arguments) {
      mlir::NamedAttrList attributes;
      attributes.append(keys::name, builder.getStringAttr(node->name));
      if (llvm::Error error = to_mlir::spellAttributes(node->attributes, keys::prefix, attributes))
        return error;
      arguments.push_back(attributes.getDictionary(builder.getContext()));
    }
    function.setAllArgAttrs(arguments);
    function.setAllResultAttrs(
        llvm::map_to_vector(message.signature().output_arg(), [&](const auto &result) {
          return builder.getDictionaryAttr({{keys::name, builder.getStringAttr(result.name())}});
        }));

    mlir::NamedAttrList attributes;
    if (llvm::Error error = to_mlir::spellAttributes(body.source->getRawDictionaryAttrs(),
                                                     keys::prefix, attributes))
      return error;
    if (message.signature().is_stateful())
      attributes.set(keys::isStateful, builder.getUnitAttr());
    if (llvm::any_of(message.control_ret(), [](auto &ret) { return ret.key() != ret.value(); }))
      attributes.set(keys::controlOutputs, builder.getStrArrayAttr(llvm::map_to_vector(
                                               message.control_ret(), [](auto &ret) {
                                                 return llvm::StringRef(ret.key());
                                               })));
    function->setDiscardableAttrs(attributes);
    return llvm::Error::success();
  }

  mlir::ModuleOp module;
  mlir::OpBuilder builder;
  to_mlir::Outputs outputs;
  BodyMap<std::vector<const Node *>> orders;
  llvm::StringMap<FuncOp> functions;
};

} // namespace

llvm::Expected<mlir::OwningOpRef<mlir::ModuleOp>>
toMlir(const Graph &graph, const tensorflow::GraphDef &message, ConversionWarnings &losses) {
  auto orders = to_mlir::orderNodes(graph);
  if (!orders)
    return orders.takeError();
  auto outputs = to_mlir::Outputs::of(graph);
  if (!outputs)
    return outputs.takeError();
  warnOfDroppedFields(message, losses);

  mlir::MLIRContext *context = graph.versions.getContext();
  context->loadDialect<mlir::func::FuncDialect, tf::TfDialect, tf_executor::TfExecutorDialect>();
  mlir::OwningOpRef module = mlir::ModuleOp::create(mlir::UnknownLoc::get(context));
  ModuleWriter writer(*module, std::move(*outputs), std::move(*orders));
  if (llvm::Error error = writer.write(graph, message.library(), losses))
    return error;
  if (llvm::Error error = verify(*module))
    return error;
  return module;
}

} // namespace tftidy
