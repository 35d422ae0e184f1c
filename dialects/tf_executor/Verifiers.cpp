#include "dialects/common/Checks.h"
#include "dialects/tf_executor/TfExecutor.h"
#include "dialects/tf_type/DataType.h"

using namespace mlir;

namespace tftidy::tf_executor {
namespace {

LogicalResult verifyOperandOrder(Operation *op) {
  return verifyControlsComeLast(op, "operands", op->getOperandTypes(),
                                ControlType::get(op->getContext()));
}

InFlightDiagnostic cannotForward(Operation *op, Value input, Value output) {
  return op->emitOpError("cannot forward ") << input.getType() << " as " << output.getType();
}

LogicalResult verifyForwarding(Operation *op, Value input, Value output) {
  if (tf_type::areBroadcastCompatible(input.getType(), output.getType()))
    return success();
  return cannotForward(op, input, output);
}

/// `Merge` and `_SwitchN` ignore subtypes, but cannot make a ref out of a value.
LogicalResult verifySelection(Operation *op, Value input, Value output) {
  if (tf_type::isRef(output.getType()) && !tf_type::isRef(input.getType()))
    return cannotForward(op, input, output) << ": a value cannot become a ref";
  if (tf_type::areBroadcastCompatible(tf_type::dropSubtypes(input.getType()),
                                      tf_type::dropSubtypes(output.getType())))
    return success();
  return cannotForward(op, input, output);
}

} // namespace

LogicalResult GraphOp::verify() {
  for (Operation &node : *getBody()) {
    if (isa<GraphOp>(node) || node.getDialect() != (*this)->getDialect())
      return node.emitOpError("cannot stand directly in a graph; wrap it in an island");
  }
  auto fetch = verifiedTerminator<FetchOp>(getNodes());
  if (!fetch || failed(verifyOperandOrder(fetch)))
    return failure();
  return verifyTypesAgree(fetch, {"data operands", operandsBefore<ControlType>(fetch)},
                          {"graph results", getResultTypes()}, areEqual);
}

LogicalResult IslandOp::verify() {
  auto yield = verifiedTerminator<YieldOp>(getContents());
  if (!yield)
    return failure();
  if (operandsBefore<ControlType>(yield).size() != yield.getNumOperands())
    return yield.emitOpError("cannot yield a control value; the island has its own");
  return verifyTypesAgree(yield, {"operands", yield.getValues()},
                          {"data results of the island", getOutputs()}, areEqual);
}

LogicalResult SwitchOp::verify() {
  return success(succeeded(verifyForwarding(*this, getData(), getFalseOutput())) &&
                 succeeded(verifyForwarding(*this, getData(), getTrueOutput())));
}

LogicalResult SwitchNOp::verify() {
  if (getOutputs().size() != getNumOuts())
    return emitOpError("has ") << getOutputs().size() << " data results, but 'num_outs' is "
                               << getNumOutsAttr().getInt();
  for (Value output : getOutputs())
    if (failed(verifySelection(*this, getData(), output)))
      return failure();
  return success();
}

LogicalResult MergeOp::verify() {
  if (failed(verifyOperandOrder(*this)))
    return failure();
  OperandRange inputs = operandsBefore<ControlType>(*this);
  if (inputs.empty())
    return emitOpError("needs at least one data operand");
  for (Value input : inputs)
    if (failed(verifySelection(*this, input, getOutput())))
      return failure();
  return success();
}

LogicalResult EnterOp::verify() { return verifyForwarding(*this, getData(), getOutput()); }

LogicalResult ExitOp::verify() { return verifyForwarding(*this, getData(), getOutput()); }

LogicalResult NextIterationSourceOp::verify() {
  if (!getToken().hasOneUse() || !isa<NextIterationSinkOp>(*getToken().user_begin()))
    return emitOpError("needs its token to have one use, by a NextIteration.Sink");
  return success();
}

LogicalResult NextIterationSinkOp::verify() {
  NextIterationSourceOp source = getSource();
  if (!source)
    return emitOpError("needs a token that comes straight from a NextIteration.Source");
  if (Type given = source->getResult(0).getType(); getInput().getType() != given)
    return emitOpError("takes ") << getInput().getType() << ", but its source gives " << given;
  return success();
}

} // namespace tftidy::tf_executor
