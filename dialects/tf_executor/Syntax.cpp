#include "dialects/common/Checks.h"
#include "dialects/common/WrapperSyntax.h"
#include "dialects/tf_executor/TfExecutor.h"

using namespace mlir;

namespace tftidy::tf_executor {
namespace {

using Operands = SmallVector<OpAsmParser::UnresolvedOperand, 4>;

/// The data types of a node, as its short form `: T` implies them.
struct ShortForm {
  SmallVector<Type, 2> operands;
  SmallVector<Type, 2> results;

  bool describes(Operation *op) const {
    return llvm::equal(operands, operandsBefore<ControlType>(op).getTypes()) &&
           llvm::equal(results, llvm::drop_end(op->getResultTypes()));
  }
};

Type scalarInteger(Type sibling, unsigned width) {
  return RankedTensorType::get({}, IntegerType::get(sibling.getContext(), width));
}

ShortForm forwardForm(Type type) { return {{type}, {type}}; }
ShortForm switchForm(Type type) { return {{type, scalarInteger(type, 1)}, {type, type}}; }
ShortForm mergeForm(Type type) { return {{type, type}, {type, scalarInteger(type, 32)}}; }
ShortForm switchNForm(Type type, size_t outputs) {
  return {{type, scalarInteger(type, 32)}, SmallVector<Type, 2>(outputs, type)};
}

/// Parses `: T attributes` or `: function-type attributes`.
ParseResult parseTypes(OpAsmParser &parser, OperationState &state, const Operands &operands,
                       function_ref<ShortForm(Type)> expand) {
  Type type;
  if (parser.parseColonType(type))
    return failure();
  if (succeeded(parser.parseOptionalComma()))
    return parser.emitError(parser.getNameLoc(), "takes one type, not a list");

  SmallVector<Type, 2> operandTypes;
  if (auto function = dyn_cast<FunctionType>(type)) {
    llvm::append_range(operandTypes, function.getInputs());
    state.addTypes(function.getResults());
  } else {
    ShortForm form = expand(type);
    if (operands.size() < form.operands.size())
      return parser.emitError(parser.getNameLoc(), "has too few data operands: it needs ")
             << form.operands.size();
    Type control = ControlType::get(parser.getContext());
    operandTypes = form.operands;
    operandTypes.resize(operands.size(), control);
    state.addTypes(form.results);
    state.addTypes(control);
  }
  return failure(
      parser.resolveOperands(operands, operandTypes, parser.getNameLoc(), state.operands) ||
      parser.parseOptionalAttrDict(state.attributes));
}

void printTypes(OpAsmPrinter &printer, Operation *op, function_ref<ShortForm(Type)> expand,
                ArrayRef<StringRef> elided = {}) {
  Type type = op->getResult(0).getType();
  printer << " : ";
  if (expand(type).describes(op) && !isa<FunctionType>(type))
    printer << type;
  else
    printer.printFunctionalType(op);
  printer.printOptionalAttrDict(op->getAttrs(), elided);
}

ParseResult parseNode(OpAsmParser &parser, OperationState &state,
                      function_ref<ShortForm(Type)> expand) {
  Operands operands;
  return failure(parser.parseOperandList(operands) || parseTypes(parser, state, operands, expand));
}

void printNode(OpAsmPrinter &printer, Operation *op, function_ref<ShortForm(Type)> expand) {
  printer << ' ' << op->getOperands();
  printTypes(printer, op, expand);
}

constexpr WrapperSyntax islandSyntax{"wraps", YieldOp::getOperationName()};

void printExit(Operation *op, OpAsmPrinter &printer) { printNode(printer, op, forwardForm); }

/// Without a limit, one short line could ask for gigabytes of results.
constexpr int64_t maxSwitchOutputs = 10'000;

void printSwitchN(Operation *op, OpAsmPrinter &printer) {
  auto node = cast<SwitchNOp>(op);
  printer << ' ' << node.getData() << ", " << node.getIndex() << " of " << node.getNumOuts();
  if (!node.getControlInputs().empty())
    printer << " (" << node.getControlInputs() << ')';
  printer << " : " << node.getData().getType();
  printer.printOptionalAttrDict(op->getAttrs(), {node.getNumOutsAttrName()});
}

constexpr int64_t defaultParallelIterations = 10;

} // namespace

ParseResult GraphOp::parse(OpAsmParser &parser, OperationState &state) {
  Region &body = *state.addRegion();
  if (parser.parseRegion(body))
    return failure();
  ensureTerminator(body, parser.getBuilder(), state.location);
  auto fetch = dyn_cast<FetchOp>(body.back().back());
  if (!fetch)
    return parser.emitError(parser.getNameLoc(), "must end in 'tf_executor.fetch'");
  llvm::append_range(state.types, typesBefore<ControlType>(fetch.getOperandTypes()));
  return parser.parseOptionalAttrDict(state.attributes);
}

void GraphOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printRegion(getNodes());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

ParseResult IslandOp::parse(OpAsmParser &parser, OperationState &state) {
  return islandSyntax.parse(parser, state, ControlType::get(parser.getContext()));
}

void IslandOp::print(OpAsmPrinter &printer) { islandSyntax.print(printer, *this); }

ParseResult SwitchOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, switchForm);
}

void SwitchOp::print(OpAsmPrinter &printer) { printNode(printer, *this, switchForm); }

ParseResult MergeOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, mergeForm);
}

void MergeOp::print(OpAsmPrinter &printer) { printNode(printer, *this, mergeForm); }

ParseResult LoopCondOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, forwardForm);
}

void LoopCondOp::print(OpAsmPrinter &printer) { printNode(printer, *this, forwardForm); }

ParseResult ExitOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, forwardForm);
}

ParseResult SwitchNOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  int64_t outputs = 0;
  if (parser.parseOperandList(operands, 2) || parser.parseKeyword("of") ||
      parser.parseInteger(outputs) ||
      parser.parseOperandList(operands, OpAsmParser::Delimiter::OptionalParen))
    return failure();
  if (outputs < 1 || outputs > maxSwitchOutputs)
    return parser.emitError(parser.getNameLoc(), "needs from 1 to ")
           << maxSwitchOutputs << " outputs";
  state.addAttribute(getNumOutsAttrName(state.name),
                     parser.getBuilder().getI64IntegerAttr(outputs));
  return parseTypes(parser, state, operands, [&](Type type) { return switchNForm(type, outputs); });
}

// TensorFlow reads `Exit` and `_SwitchN` only with one type.
llvm::unique_function<void(Operation *, OpAsmPrinter &)>
TfExecutorDialect::getOperationPrinter(Operation *op) const {
  if (auto node = dyn_cast<ExitOp>(op); node && forwardForm(node.getData().getType()).describes(op))
    return printExit;
  if (auto node = dyn_cast<SwitchNOp>(op);
      node && node.getNumOuts() <= maxSwitchOutputs &&
      switchNForm(node.getData().getType(), node.getNumOuts()).describes(op))
    return printSwitchN;
  return nullptr;
}

ParseResult EnterOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  std::string frame;
  int64_t iterations = defaultParallelIterations;
  if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
      parser.parseString(&frame) ||
      (succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
       parser.parseInteger(iterations)))
    return failure();
  bool constant = succeeded(parser.parseOptionalKeyword("constant"));

  Builder &builder = parser.getBuilder();
  state.addAttribute(getFrameNameAttrName(state.name), builder.getStringAttr(frame));
  state.addAttribute(getParallelIterationsAttrName(state.name),
                     builder.getI64IntegerAttr(iterations));
  state.addAttribute(getIsConstantAttrName(state.name), builder.getBoolAttr(constant));
  return parseTypes(parser, state, operands, forwardForm);
}

void EnterOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getOperands() << " frame ";
  printer.printString(getFrameName());
  if (auto iterations = static_cast<int64_t>(getParallelIterations());
      iterations != defaultParallelIterations)
    printer << " parallel_iterations " << iterations;
  if (getIsConstant())
    printer << " constant";
  printTypes(printer, *this, forwardForm, getAttributeNames());
}

ParseResult ControlTriggerOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands controls;
  Type control = ControlType::get(parser.getContext());
  state.addTypes(control);
  return failure(parser.parseOperandList(controls) ||
                 parser.resolveOperands(controls, control, state.operands) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void ControlTriggerOp::print(OpAsmPrinter &printer) {
  if (getControlInputs().empty()) {
    // Even if it is empty: else the results of the next op would be read as operands.
    printer << ' ' << (*this)->getAttrDictionary();
    return;
  }
  printer << ' ' << getControlInputs();
  printer.printOptionalAttrDict((*this)->getAttrs());
}

} // namespace tftidy::tf_executor
