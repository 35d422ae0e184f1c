// The structural rules of unregistered `tf` ops: the functions that they name, and the subtypes of
// their handles. Whether an op suits its signature in the op table is for lint rules to say.

#include "dialects/common/Checks.h"
#include "dialects/tf/ControlFlow.h"
#include "dialects/tf/Tf.h"
#include "dialects/tf_type/DataType.h"

#include "llvm/ADT/StringSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tftidy::tf {
namespace {

class OrdinaryOp {
public:
  OrdinaryOp(Operation *op, SymbolTableCollection &symbols) : op(op), symbols(symbols) {}

  LogicalResult verifyCalleeExists() { return success(functionIn("f") != nullptr); }
  LogicalResult verifyCall();
  LogicalResult verifyIf() {
    return verifyBranches({op->getAttr("then_branch"), op->getAttr("else_branch")},
                          "'then_branch' and 'else_branch'");
  }
  LogicalResult verifyCase();
  LogicalResult verifyWhile();
  LogicalResult verifyIdentity();
  LogicalResult verifyNewHandle();
  LogicalResult verifyVariableShape();
  LogicalResult verifyVariableIndices();

private:
  func::FuncOp function(Attribute name, const Twine &where);
  func::FuncOp functionIn(StringRef key) { return function(op->getAttr(key), "'" + key + "'"); }
  LogicalResult verifyBranches(ArrayRef<Attribute> names, StringRef where);
  LogicalResult verifyUnary();

  Operation *op;
  SymbolTableCollection &symbols;
};

TypeList argumentsOf(func::FuncOp function) {
  return {("arguments of @" + function.getName()).str(), function.getArgumentTypes()};
}

} // namespace

/// The function that `name` refers to. Null means that an error was reported.
func::FuncOp OrdinaryOp::function(Attribute name, const Twine &where) {
  auto symbol = dyn_cast_or_null<SymbolRefAttr>(name);
  if (!symbol) {
    op->emitOpError("needs a function's symbol in ") << where;
    return {};
  }
  auto found = symbols.lookupNearestSymbolFrom<func::FuncOp>(op, symbol);
  if (!found)
    op->emitOpError("names ") << symbol << " in " << where << ", but there is no such function";
  return found;
}

LogicalResult OrdinaryOp::verifyCall() {
  func::FuncOp callee = functionIn("f");
  if (!callee)
    return failure();
  TypeRange passed = op->getOperandTypes();
  // The last operand picks the device.
  if (op->getName().stripDialect() == "TPUPartitionedCall" && !passed.empty())
    passed = passed.drop_back();
  return verifyCountsAgree(op, {"operands", passed}, argumentsOf(callee));
}

LogicalResult OrdinaryOp::verifyBranches(ArrayRef<Attribute> names, StringRef where) {
  if (op->getNumOperands() == 0)
    return op->emitOpError("needs an operand that picks the branch");
  TypeList passed{"passed operands", op->getOperands().drop_front()};
  func::FuncOp previous;
  for (Attribute name : names) {
    func::FuncOp branch = function(name, where);
    if (!branch || failed(verifyTypesAgree(op, passed, argumentsOf(branch))) ||
        failed(verifyTypesAgree(
            op, {"results", op->getResultTypes()},
            {("results of @" + branch.getName()).str(), branch.getResultTypes()})) ||
        (previous && failed(verifyTypesAgree(op, argumentsOf(previous), argumentsOf(branch)))))
      return failure();
    previous = branch;
  }
  return success();
}

LogicalResult OrdinaryOp::verifyCase() {
  auto branches = op->getAttrOfType<ArrayAttr>("branches");
  if (!branches || branches.empty())
    return op->emitOpError("needs at least one function in 'branches'");
  return success(succeeded(verifyBranches(branches.getValue(), "'branches'")) &&
                 succeeded(verifyBranchIndex(op)));
}

LogicalResult OrdinaryOp::verifyWhile() {
  func::FuncOp cond = functionIn("cond");
  func::FuncOp body = cond ? functionIn("body") : nullptr;
  if (!body)
    return failure();
  if (cond.getNumResults() != 1)
    return op->emitOpError("needs a condition with one result, but @")
           << cond.getName() << " has " << cond.getNumResults();
  return verifyLoopTypes(op, cond.getArgumentTypes(), body.getArgumentTypes(),
                         body.getResultTypes());
}

LogicalResult OrdinaryOp::verifyUnary() {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1)
    return op->emitOpError("needs one operand and one result");
  return success();
}

LogicalResult OrdinaryOp::verifyIdentity() {
  if (failed(verifyUnary()))
    return failure();
  Type operand = op->getOperand(0).getType();
  Type result = op->getResult(0).getType();
  if (tf_type::areCastCompatible(operand, result) ||
      tf_type::areCastCompatible(tf_type::dropRef(operand), result))
    return success();
  return op->emitOpError("cannot turn ") << operand << " into " << result;
}

LogicalResult OrdinaryOp::verifyNewHandle() {
  if (op->getNumResults() != 1 || tf_type::subtypesOf(op->getResult(0).getType()).size() != 1)
    return op->emitOpError("needs one result, with one subtype that says what the handle holds");
  return success();
}

LogicalResult OrdinaryOp::verifyVariableShape() {
  if (failed(verifyUnary()))
    return failure();
  Type handle = op->getOperand(0).getType();
  ArrayRef<TensorType> subtypes = tf_type::subtypesOf(handle);
  auto ranked = dyn_cast<RankedTensorType>(handle);
  bool severalHandles = ranked && ranked.hasStaticShape() &&
                        llvm::any_of(ranked.getShape(), [](int64_t size) { return size != 1; });
  if (severalHandles || subtypes.size() > 1)
    return op->emitOpError("needs the handle of one variable, not ") << handle;

  auto shape = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  if (subtypes.empty() || !shape)
    return success();
  if (shape.getRank() != 1 || (subtypes[0].hasRank() && !shape.isDynamicDim(0) &&
                               shape.getDimSize(0) != subtypes[0].getRank()))
    return op->emitOpError("cannot give the shape of ") << subtypes[0] << " as " << shape;
  return success();
}

LogicalResult OrdinaryOp::verifyVariableIndices() {
  size_t handles = llvm::count_if(op->getOperandTypes(), tf_type::isResource);
  // An update index of -1 stands for a variable that is only read.
  for (auto [key, least] :
       {std::pair{"device_var_reads_indices", 0}, {"device_var_updates_indices", -1}}) {
    auto indices = op->getAttrOfType<ArrayAttr>(key);
    if (!indices || indices.size() != handles)
      return op->emitOpError("needs one entry in '")
             << key << "' for each of its " << handles << " resource operands";
    for (Attribute entry : indices)
      if (auto index = dyn_cast<IntegerAttr>(entry); !index || index.getValue().slt(least))
        return op->emitOpError("needs integers from ") << least << " in '" << key << "'";
  }
  return success();
}

static bool isRegistered(StringRef name) {
  static constexpr StringLiteral sorted[] = {
#include "dialects/RegisteredOps.inc"
  };
  return llvm::binary_search(sorted, name);
}

LogicalResult verifyOrdinaryOp(Operation *op, SymbolTableCollection &symbols) {
  // MLIR lets any unregistered op end a block. TensorFlow allows it only for ops that it lacks.
  if (!op->getNextNode() && isa<func::FuncOp>(op->getParentOp()) &&
      isRegistered(op->getName().stripDialect()))
    return op->emitOpError("cannot end a function; add a 'return' after it");

  auto verify = llvm::StringSwitch<LogicalResult (OrdinaryOp::*)()>(op->getName().stripDialect())
                    .Cases({"LegacyCall", "BatchFunction"}, &OrdinaryOp::verifyCalleeExists)
                    .Cases({"PartitionedCall", "StatefulPartitionedCall", "TPUPartitionedCall"},
                           &OrdinaryOp::verifyCall)
                    .Case("If", &OrdinaryOp::verifyIf)
                    .Case("Case", &OrdinaryOp::verifyCase)
                    .Case("While", &OrdinaryOp::verifyWhile)
                    .Case("Identity", &OrdinaryOp::verifyIdentity)
                    .Cases({"VarHandleOp", "TensorListReserve", "EmptyTensorList"},
                           &OrdinaryOp::verifyNewHandle)
                    .Case("VariableShape", &OrdinaryOp::verifyVariableShape)
                    .Case("TPUExecuteAndUpdateVariables", &OrdinaryOp::verifyVariableIndices)
                    .Default(nullptr);
  return verify ? (OrdinaryOp(op, symbols).*verify)() : success();
}

} // namespace tftidy::tf
