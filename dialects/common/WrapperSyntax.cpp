#include "dialects/common/WrapperSyntax.h"

#include "dialects/Locations.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace tftidy {
namespace {

/// The one op inside `op`, if the short form loses nothing.
Operation *soleWrappedOp(Operation *op) {
  Block &block = op->getRegion(0).front();
  if (!llvm::hasNItems(block, 2) || !op->getAttrs().empty())
    return nullptr;
  Operation &wrapped = block.front();
  Operation &terminator = block.back();
  bool lossless = terminator.getAttrs().empty() &&
                  llvm::equal(wrapped.getResults(), terminator.getOperands()) &&
                  withoutSourcePoint(wrapped.getLoc()) == withoutSourcePoint(op->getLoc());
  return lossless ? &wrapped : nullptr;
}

} // namespace

ParseResult WrapperSyntax::parse(OpAsmParser &parser, OperationState &state, Type control) const {
  SmallVector<OpAsmParser::UnresolvedOperand> controls;
  if (parser.parseOperandList(controls, OpAsmParser::Delimiter::OptionalParen) ||
      parser.resolveOperands(controls, control, state.operands))
    return failure();

  Region &body = *state.addRegion();
  ValueRange yielded;
  if (succeeded(parser.parseOptionalKeyword(keyword))) {
    Block &block = body.emplaceBlock();
    Operation *wrapped = parser.parseGenericOperation(&block, block.begin());
    if (!wrapped)
      return failure();
    yielded = wrapped->getResults();
    state.location = wrapped->getLoc();
  } else if (parser.parseRegion(body)) {
    return failure();
  }

  Block &last = body.empty() ? body.emplaceBlock() : body.back();
  if (last.empty() || !last.back().hasTrait<OpTrait::IsTerminator>()) {
    OperationState terminator(state.location, terminatorName);
    terminator.addOperands(yielded);
    last.push_back(Operation::create(terminator));
  }
  llvm::append_range(state.types, last.back().getOperandTypes());
  state.addTypes(control);
  return parser.parseOptionalAttrDict(state.attributes);
}

void WrapperSyntax::print(OpAsmPrinter &printer, Operation *op) const {
  if (op->getNumOperands() != 0)
    printer << '(' << op->getOperands() << ')';
  printer << ' ';
  if (Operation *wrapped = soleWrappedOp(op)) {
    printer << keyword << ' ';
    printer.printGenericOp(wrapped);
    return;
  }
  printer.printRegion(op->getRegion(0));
  printer.printOptionalAttrDict(op->getAttrs());
}

} // namespace tftidy
