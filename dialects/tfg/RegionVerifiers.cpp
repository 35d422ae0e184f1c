#include "dialects/tfg/RegionVerifiers.h"

#include "dialects/common/Checks.h"
#include "dialects/tfg/Tfg.h"

using namespace mlir;

namespace tftidy::tfg {
namespace {

TypeList resultsOf(Operation *op) { return {"data results", op->getResults().drop_back()}; }

/// The data arguments of a loop's region, if one control argument follows for each of them.
FailureOr<TypeRange> verifiedLoopArguments(Region &region) {
  TypeRange all = region.getArgumentTypes();
  TypeRange data = typesBefore<tf_type::ControlType>(all);
  if (all.size() == 2 * data.size() &&
      llvm::all_of(all.drop_front(data.size()), llvm::IsaPred<tf_type::ControlType>))
    return data;
  return region.getParentOp()->emitOpError("needs region #")
         << region.getRegionNumber() << " to have data arguments, then as many controls";
}

} // namespace

LogicalResult verifyBranchRegions(Operation *op) {
  for (Region &branch : op->getRegions()) {
    auto yield = verifiedTerminator<YieldOp>(branch);
    if (!yield)
      return failure();
    if (branch.getNumArguments() != 0)
      return op->emitOpError("cannot pass arguments to a branch");
    std::string noun = "values yielded by region #" + std::to_string(branch.getRegionNumber());
    if (failed(verifyTypesAgree(op, resultsOf(op), {noun, yield.getValues()})))
      return failure();
  }
  return success();
}

LogicalResult verifyWhileRegions(Operation *op) {
  auto condition = verifiedTerminator<ConditionOp>(op->getRegion(0));
  auto yield = verifiedTerminator<YieldOp>(op->getRegion(1));
  FailureOr<TypeRange> condArguments = verifiedLoopArguments(op->getRegion(0));
  FailureOr<TypeRange> bodyArguments = verifiedLoopArguments(op->getRegion(1));
  if (!condition || !yield || failed(condArguments) || failed(bodyArguments))
    return failure();

  TypeList inputs{"data operands", operandsBefore<tf_type::ControlType>(op)};
  TypeList condIn{"condition arguments", *condArguments};
  TypeList forwarded{"values forwarded by the condition", condition.getValues()};
  return success(succeeded(verifyTypesAgree(op, inputs, condIn)) &&
                 succeeded(verifyTypesAgree(op, forwarded, {"body arguments", *bodyArguments})) &&
                 succeeded(verifyTypesAgree(op, forwarded, resultsOf(op))) &&
                 succeeded(verifyTypesAgree(op, {"body results", yield.getValues()}, condIn)));
}

LogicalResult verifyForRegion(Operation *op) {
  auto loop = cast<ForRegionOp>(op);
  auto yield = verifiedTerminator<YieldOp>(loop.getLoopBody());
  FailureOr<TypeRange> arguments = verifiedLoopArguments(loop.getLoopBody());
  if (!yield || failed(arguments))
    return failure();
  if (arguments->empty())
    return op->emitOpError("needs a body whose first argument is the index");

  TypeList carried{"body arguments after the index", arguments->drop_front()};
  TypeList yielded{"body results", yield.getValues()};
  return success(succeeded(verifyTypesAgree(op, {"initial values", loop.getInputs()}, carried)) &&
                 succeeded(verifyTypesAgree(op, yielded, carried)) &&
                 succeeded(verifyTypesAgree(op, yielded, resultsOf(op))));
}

} // namespace tftidy::tfg
