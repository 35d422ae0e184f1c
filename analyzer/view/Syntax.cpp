#include "analyzer/view/Syntax.h"

#include "dialects/Locations.h"
#include "dialects/tf_type/DataType.h"
#include "dialects/tfpb/Tfpb.h"
#include "ops/OpSchema.h"

#include "llvm/ADT/StringSwitch.h"

namespace tftidy::syntax {
namespace {

constexpr llvm::StringLiteral replicateName = "tf_device.replicate";
constexpr llvm::StringLiteral loopSourceName = "tf_executor.NextIteration.Source";

bool isNamed(mlir::Operation *op, llvm::StringRef name) {
  return op->getName().getStringRef() == name;
}

llvm::StringRef stringAttribute(mlir::Operation *op, llvm::StringRef key) {
  auto text = op->getAttrOfType<mlir::StringAttr>(key);
  return text ? text.getValue() : "";
}

/// The executor has one op for both forms of each; the type tells which.
llvm::StringRef executorOpName(mlir::Operation *op) {
  bool isRef = op->getNumResults() > 0 && tf_type::isRef(op->getResult(0).getType());
  llvm::StringRef name = op->getName().stripDialect();
  if (name == "NextIteration.Source")
    name = ops::NextIteration;
  for (llvm::StringRef refForm :
       {ops::RefSwitch, ops::RefMerge, ops::RefEnter, ops::RefExit, ops::RefNextIteration})
    if (isRef && schemaOf(refForm).resourceForm == name)
      return refForm;
  return name;
}

/// Inside a `replicate`, a device may be a key of its `devices`, which differs for each replica.
llvm::StringRef realDevice(mlir::Operation *op, llvm::StringRef device) {
  if (device.empty() || device.starts_with("/"))
    return device;
  for (mlir::Operation *outer = op->getParentOp(); outer; outer = outer->getParentOp())
    if (isNamed(outer, replicateName))
      return "";
  return device;
}

} // namespace

Form formOf(mlir::OperationName name) {
  return llvm::StringSwitch<Form>(name.getStringRef())
      .Case("builtin.module", Form::Module)
      .Cases({"tfpb.graph", "tfg.graph"}, Form::Graph)
      .Cases({"tfpb.function", "tfg.func", "func.func"}, Form::Function)
      .Cases({"tf_executor.island", "tfl.control_node", "tf_device.cluster", "tf_device.launch"},
             Form::Sequence)
      .Case("tf_executor.graph", Form::Dataflow)
      .Cases({"tfpb.return", "tfg.return", "tfg.yield", "tfg.condition", "func.return", "tf.Yield",
              "tfl.yield", "tf_device.return", "tf_executor.yield", "tf_executor.fetch",
              "scf.yield", "scf.condition"},
             Form::Terminator)
      .Case("tfpb.argument", Form::Argument)
      .Cases({"tfpb.output", "tfg.get_result"}, Form::Output)
      .Case("tfpb.missing", Form::Missing)
      .Case("tfpb.reference", Form::Reference)
      .Case("tf_executor.NextIteration.Sink", Form::Ignored)
      .StartsWith("tf_saved_model.", Form::Ignored)
      .Default(Form::Node);
}

bool isControl(mlir::Type type) {
  if (mlir::isa<tf_type::ControlType>(type))
    return true;
  llvm::StringRef name = type.getAbstractType().getName();
  return name == "tf_executor.control" || name == "tf_executor.token" || name == "tfl.control";
}

bool holdsDataflow(mlir::Operation *owner) {
  llvm::StringRef dialect = owner->getName().getDialectNamespace();
  return dialect == "tfpb" || dialect == "tfg" || formOf(owner->getName()) == Form::Dataflow;
}

NodeSpelling spellingOf(mlir::Operation *op) {
  if (auto node = mlir::dyn_cast<tfpb::NodeOp>(op))
    return {node.getOpName(), node.getNodeName(), node.getDevice(), op->getRawDictionaryAttrs(),
            !node.getPlainClass().empty()};
  if (auto argument = mlir::dyn_cast<tfpb::ArgumentOp>(op))
    return {"", argument.getArgumentName(), "", op->getRawDictionaryAttrs()};
  if (auto output = mlir::dyn_cast<tfpb::OutputOp>(op))
    return {"", output.getText(), "", op->getRawDictionaryAttrs()};
  if (auto missing = mlir::dyn_cast<tfpb::MissingOp>(op))
    return {"", missing.getText(), "", op->getRawDictionaryAttrs()};

  llvm::StringRef dialect = op->getName().getDialectNamespace();
  llvm::StringRef opName = op->getName().getStringRef();
  if (dialect == "tf" || dialect == "tfg")
    opName = op->getName().stripDialect();
  else if (dialect == "tf_executor")
    opName = executorOpName(op);
  llvm::StringRef device = stringAttribute(op, dialect == "tfg" ? "_mlir_device" : "device");
  return {opName, nodeNameOf(op), realDevice(op, device), op->getAttrDictionary()};
}

mlir::OperandRange inputsOf(mlir::Operation *op) {
  if (mlir::isa<tfpb::NodeOp>(op) || !isNamed(op, loopSourceName))
    return op->getOperands();
  mlir::Value token = op->getResult(1);
  return token.user_begin()->getOperands().drop_front();
}

llvm::StringRef symbolNameOf(mlir::Operation *op) {
  auto function = mlir::dyn_cast<tfpb::FunctionOp>(op);
  return function ? function.getFunctionName() : stringAttribute(op, "sym_name");
}

llvm::StringRef launchDeviceOf(mlir::Operation *op) {
  return isNamed(op, "tf_device.launch") ? realDevice(op, stringAttribute(op, "device")) : "";
}

bool isCluster(mlir::Operation *op) { return isNamed(op, "tf_device.cluster"); }

std::optional<unsigned> replicaCountOf(mlir::Operation *op) {
  if (!isNamed(op, replicateName))
    return std::nullopt;
  return op->getAttrOfType<mlir::IntegerAttr>("n").getValue().getLimitedValue(UINT32_MAX);
}

} // namespace tftidy::syntax
