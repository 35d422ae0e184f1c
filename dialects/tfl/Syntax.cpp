#include "dialects/ForeignDialect.h"
#include "dialects/common/WrapperSyntax.h"
#include "dialects/tfl/Tfl.h"

using namespace mlir;

namespace tftidy::tfl {
namespace {

/// Parses `a, b attributes : T`, or the generic form after a name with no quotes.
ParseResult parseBinaryOp(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand, 2> operands;
  if (parser.parseOperandList(operands))
    return failure();
  if (operands.empty())
    return parser.parseGenericOperationAfterOpName(state);
  if (operands.size() != 2)
    return parser.emitError(parser.getNameLoc(), "needs two operands");
  return failure(parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(state.types.emplace_back()) ||
                 parser.resolveOperands(operands, state.types.front(), state.operands));
}

constexpr WrapperSyntax controlNodeSyntax{"controls", YieldOp::getOperationName()};

} // namespace

// No analysis looks inside these attributes, so they are kept as they were written.
Attribute TflDialect::parseAttribute(DialectAsmParser &parser, Type type) const {
  return parseOpaqueAttribute(*this, parser, type);
}

// Which ops TensorFlow prints in this form changes between releases, so any op may have it.
std::optional<Dialect::ParseOpHook> TflDialect::getParseOperationHook(StringRef) const {
  return ParseOpHook(parseBinaryOp);
}

ParseResult ControlNodeOp::parse(OpAsmParser &parser, OperationState &state) {
  return controlNodeSyntax.parse(parser, state, ControlType::get(parser.getContext()));
}

void ControlNodeOp::print(OpAsmPrinter &printer) { controlNodeSyntax.print(printer, *this); }

} // namespace tftidy::tfl
