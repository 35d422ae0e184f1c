#include "dialects/common/Checks.h"
#include "dialects/tfg/Tfg.h"

using namespace mlir;

namespace tftidy::tfg {
namespace {

using tf_type::ControlType;

/// Checks a call of the function in `callee`, if the module has it.
LogicalResult verifyCall(Operation *op, SymbolTableCollection &symbols, Attribute callee,
                         TypeRange passed, TypeRange results) {
  auto name = dyn_cast_or_null<tf_type::FuncAttr>(callee);
  if (!name)
    return op->emitOpError("needs a '#tf_type.func' for each of its functions");
  auto function = symbols.lookupNearestSymbolFrom<FuncOp>(op, name.getName());
  if (!function)
    return success();

  SmallVector<Type> arguments;
  for (unsigned index = 0; index < function.getNumArguments(); index += 2)
    arguments.push_back(function.getArgumentTypes()[index]);
  auto agree = [&](Type a, Type b) {
    return function.getGeneric() || tf_type::areCastCompatible(a, b);
  };
  std::string owner = (" of @" + function.getName()).str();
  return success(
      succeeded(verifyTypesAgree(op, {"passed operands", passed}, {"arguments" + owner, arguments},
                                 agree)) &&
      succeeded(verifyTypesAgree(op, {"expected values", results},
                                 {"results" + owner, function.getResultTypes()}, agree)));
}

LogicalResult verifyFunctionalControlFlow(Operation *op, SymbolTableCollection &symbols) {
  StringRef kind = op->getName().stripDialect();
  if (!kind.consume_front("Stateless"))
    kind.consume_front("Stateful");
  if (!llvm::is_contained({"If", "Case", "While", "For"}, kind))
    return success();

  TypeRange operands = typesBefore<ControlType>(op->getOperandTypes());
  TypeRange results = typesBefore<ControlType>(op->getResultTypes());
  Type predicate = UnrankedTensorType::get(IntegerType::get(op->getContext(), 1));
  if (kind == "While")
    return success(succeeded(verifyCall(op, symbols, op->getAttr("cond"), operands, predicate)) &&
                   succeeded(verifyCall(op, symbols, op->getAttr("body"), operands, results)));

  // The three bounds of a `For` become one index; the selector of a branch is not passed.
  bool isFor = kind == "For";
  if (operands.size() < (isFor ? 3 : 1))
    return op->emitOpError("has too few data operands");
  SmallVector<Attribute> callees;
  if (isFor)
    callees = {op->getAttr("body")};
  else if (kind == "If")
    callees = {op->getAttr("then_branch"), op->getAttr("else_branch")};
  else if (auto branches = op->getAttrOfType<ArrayAttr>("branches"))
    llvm::append_range(callees, branches);
  else
    return op->emitOpError("needs a list of functions in 'branches'");
  return success(llvm::all_of(callees, [&](Attribute callee) {
    return succeeded(verifyCall(op, symbols, callee, operands.drop_front(isFor ? 2 : 1), results));
  }));
}

} // namespace

LogicalResult FuncOp::verifyRegions() {
  if (getNumArguments() % 2 != 0)
    return emitOpError("needs a control argument after each data argument");
  auto terminator = verifiedTerminator<ReturnOp>(getNodes());
  if (!terminator)
    return failure();
  return verifyTypesAgree(*this, {"results", getResultTypes()},
                          {"returned values", operandsBefore<ControlType>(terminator)});
}

LogicalResult ReturnOp::verify() {
  if (failed(verifyControlsComeLast(*this, "operands", getOperandTypes(),
                                    ControlType::get(getContext()))))
    return failure();
  if (operandsBefore<ControlType>(*this).size() + getControlRetAttrs().size() != getNumOperands())
    return emitOpError("needs one entry in 'control_ret_attrs' for each control operand");
  return success();
}

LogicalResult verifyOrdinaryOp(Operation *op, SymbolTableCollection &symbols) {
  Type control = ControlType::get(op->getContext());
  return success(
      succeeded(verifyControlsComeLast(op, "operands", op->getOperandTypes(), control)) &&
      succeeded(verifyControlsComeLast(op, "results", op->getResultTypes(), control)) &&
      succeeded(verifyFunctionalControlFlow(op, symbols)));
}

} // namespace tftidy::tfg
