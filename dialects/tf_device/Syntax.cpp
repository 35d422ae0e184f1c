#include "dialects/tf_device/TfDevice.h"

using namespace mlir;

namespace tftidy::tf_device {
namespace {

/// `[%a, %b] as %argument: T`, or packed, `%a as %argument: T`.
struct ReplicateInput {
  bool packed = false;
  SmallVector<OpAsmParser::UnresolvedOperand, 2> operands;
  OpAsmParser::Argument argument;

  ParseResult parse(OpAsmParser &parser) {
    packed = failed(parser.parseOptionalLSquare());
    if (packed && parser.parseOperand(operands.emplace_back()))
      return failure();
    if (!packed && (parser.parseOperandList(operands) || parser.parseRSquare()))
      return failure();
    return failure(parser.parseKeyword("as") || parser.parseArgument(argument, /*allowType=*/true));
  }
};

/// Without a limit, one short line could ask for gigabytes of results.
constexpr int64_t maxReplicateResults = 1 << 18;

void printReplicate(Operation *op, OpAsmPrinter &printer) {
  auto replicate = cast<ReplicateOp>(op);
  if (op->getNumOperands() != 0) {
    printer << '(';
    llvm::interleaveComma(replicate.getBody()->getArguments(), printer,
                          [&](BlockArgument argument) {
                            OperandRange operands = replicate.getOperandsOf(argument);
                            if (operands.size() == 1)
                              printer << operands;
                            else
                              printer << '[' << operands << ']';
                            printer << " as " << argument << ": " << argument.getType();
                          });
    printer << ')';
  }
  printer.printOptionalAttrDict(op->getAttrs(), {ReplicateOp::getOperandSegmentSizeAttr()});
  printer << ' ';
  printer.printRegion(replicate.getContents(), /*printEntryBlockArgs=*/false);
}

/// The custom form gives one type for all replicas, but valid ones need only be compatible.
bool hasCustomForm(ReplicateOp op) {
  auto allHave = [](ValueRange values, Type type) {
    return llvm::all_of(values, [&](Value value) { return value.getType() == type; });
  };
  return op.getNumResults() <= maxReplicateResults &&
         llvm::all_of(op.getBody()->getArguments(),
                      [&](BlockArgument argument) {
                        return allHave(op.getOperandsOf(argument), argument.getType());
                      }) &&
         llvm::all_of(op.getBody()->back().getOpOperands(), [&](OpOperand &returned) {
           return allHave(op.getResultsOf(returned.getOperandNumber()), returned.get().getType());
         });
}

} // namespace

ParseResult ReplicateOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<ReplicateInput> replicated;
  SmallVector<ReplicateInput> packed;
  auto parseInput = [&] {
    ReplicateInput input;
    ParseResult result = input.parse(parser);
    (input.packed ? packed : replicated).push_back(input);
    return result;
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalParen, parseInput) ||
      parser.parseOptionalAttrDict(state.attributes))
    return failure();
  auto nAttr = dyn_cast_or_null<IntegerAttr>(state.attributes.get(getNAttrName(state.name)));
  if (!nAttr || nAttr.getValue().slt(2))
    return parser.emitError(parser.getNameLoc(), "needs an attribute 'n' of 2 or more");
  size_t n = nAttr.getValue().getLimitedValue(INT32_MAX);

  SmallVector<OpAsmParser::Argument> arguments;
  std::array<int32_t, 2> segmentSizes{};
  for (ReplicateInput &input : llvm::concat<ReplicateInput>(replicated, packed)) {
    if (!input.packed && input.operands.size() != n)
      return parser.emitError(parser.getNameLoc(), "has ")
             << n << " replicas, but the list for " << input.argument.ssaName.name << " has length "
             << input.operands.size();
    if (parser.resolveOperands(input.operands, input.argument.type, state.operands))
      return failure();
    segmentSizes[input.packed ? 1 : 0] += input.operands.size();
    arguments.push_back(input.argument);
  }
  state.attributes.set(getOperandSegmentSizeAttr(),
                       parser.getBuilder().getDenseI32ArrayAttr(segmentSizes));

  Region &body = *state.addRegion();
  if (parser.parseRegion(body, arguments))
    return failure();
  ensureTerminator(body, parser.getBuilder(), state.location);
  Operation &terminator = body.back().back();
  if (!isa<ReturnOp>(terminator))
    return parser.emitError(parser.getNameLoc(), "must end in 'tf_device.return'");
  if (n * terminator.getNumOperands() > maxReplicateResults)
    return parser.emitError(parser.getNameLoc(), "has too many results: the limit is ")
           << maxReplicateResults;
  for (Type type : terminator.getOperandTypes())
    state.types.append(n, type);
  return success();
}

llvm::unique_function<void(Operation *, OpAsmPrinter &)>
TfDeviceDialect::getOperationPrinter(Operation *op) const {
  if (auto replicate = dyn_cast<ReplicateOp>(op); replicate && hasCustomForm(replicate))
    return printReplicate;
  return nullptr;
}

} // namespace tftidy::tf_device
