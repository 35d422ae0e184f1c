#include "dialects/tf/ControlFlow.h"

#include "dialects/common/Checks.h"
#include "dialects/tf/Tf.h"

using namespace mlir;

namespace tftidy::tf {
namespace {

TypeRange yieldedTypes(Region &region) { return region.front().back().getOperandTypes(); }

LogicalResult verifyBranchRegions(Operation *op) {
  for (Region &region : op->getRegions()) {
    std::string noun = "values yielded by region #" + std::to_string(region.getRegionNumber());
    if (failed(
            verifyTypesAgree(op, {"results", op->getResultTypes()}, {noun, yieldedTypes(region)})))
      return failure();
  }
  return success();
}

} // namespace

LogicalResult verifyBranchIndex(Operation *op) {
  auto index = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  if (index && index.getRank() != 0)
    return op->emitOpError("needs a scalar branch index, not ") << index;
  return success();
}

LogicalResult verifyLoopTypes(Operation *op, TypeRange condArguments, TypeRange bodyArguments,
                              TypeRange bodyResults) {
  TypeList operands{"operands", op->getOperandTypes()};
  TypeList results{"results", op->getResultTypes()};
  TypeList condIn{"condition arguments", condArguments};
  TypeList bodyIn{"body arguments", bodyArguments};
  TypeList bodyOut{"body results", bodyResults};

  // With `shape_invariant`, a shape may change from one iteration to the next.
  if (!op->hasAttr("shape_invariant") && failed(verifyTypesAgree(op, operands, results)))
    return failure();
  for (auto [a, b] : {std::pair{&operands, &condIn},
                      {&operands, &bodyIn},
                      {&results, &bodyOut},
                      {&results, &condIn},
                      {&results, &bodyIn},
                      {&bodyOut, &condIn},
                      {&bodyOut, &bodyIn},
                      {&condIn, &bodyIn}})
    if (failed(verifyTypesAgree(op, *a, *b)))
      return failure();
  return success();
}

LogicalResult IfRegionOp::verifyRegions() { return verifyBranchRegions(*this); }

LogicalResult CaseRegionOp::verifyRegions() {
  if (getBranches().empty())
    return emitOpError("needs at least one branch");
  return success(succeeded(verifyBranchIndex(*this)) && succeeded(verifyBranchRegions(*this)));
}

LogicalResult WhileRegionOp::verifyRegions() {
  TypeRange condResults = yieldedTypes(getCond());
  auto predicate = condResults.empty() ? nullptr : dyn_cast<RankedTensorType>(condResults[0]);
  if (!predicate || predicate.getRank() != 0 || !predicate.getElementType().isInteger(1))
    return emitOpError("needs a condition that yields a 'tensor<i1>' first");

  TypeRange bodyArguments = getLoopBody().getArgumentTypes();
  if (condResults.size() > 1 &&
      failed(verifyCountsAgree(*this,
                               {"values forwarded by the condition", condResults.drop_front()},
                               {"body arguments", bodyArguments})))
    return failure();
  return verifyLoopTypes(*this, getCond().getArgumentTypes(), bodyArguments,
                         yieldedTypes(getLoopBody()));
}

} // namespace tftidy::tf
