#include "dialects/common/Checks.h"
#include "dialects/tf_device/TfDevice.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tftidy::tf_device {
namespace {

LogicalResult verifyDevices(ReplicateOp op) {
  if (!op.getDevices())
    return success();
  for (NamedAttribute alias : op.getDevicesAttr()) {
    auto devices = dyn_cast<ArrayAttr>(alias.getValue());
    if (!devices || devices.size() != op.getN() ||
        !llvm::all_of(devices, llvm::IsaPred<StringAttr>))
      return op.emitOpError("needs a list of ")
             << op.getN() << " device names for " << alias.getName() << " in 'devices'";
  }
  return success();
}

/// Checks that each of `copies` can be the `inner` value of one replica.
LogicalResult verifyCopies(ReplicateOp op, ValueRange copies, Type inner, const Twine &what) {
  for (Type copy : copies.getTypes())
    if (getElementTypeOrSelf(copy) != getElementTypeOrSelf(inner) ||
        failed(verifyCompatibleShape(copy, inner)))
      return op.emitOpError("has ")
             << copy << " for a replica of " << what << ", which is " << inner;
  return success();
}

} // namespace

LogicalResult ClusterFuncOp::verifySymbolUses(SymbolTableCollection &symbols) {
  if (!symbols.lookupNearestSymbolFrom<func::FuncOp>(*this, getFuncAttr()))
    return emitOpError("names ") << getFuncAttr() << " in 'func', but there is no such function";
  return success();
}

LogicalResult ParallelExecuteOp::verifyRegions() {
  if (getBranches().empty())
    return emitOpError("needs at least one region");
  SmallVector<Type> returned;
  for (Region &branch : getBranches())
    llvm::append_range(returned, branch.front().back().getOperandTypes());
  return verifyTypesAgree(*this, {"results", getResultTypes()}, {"returned values", returned},
                          areEqual);
}

OperandRange ReplicateOp::getOperandsOf(BlockArgument argument) {
  size_t index = argument.getArgNumber();
  size_t replicated = getReplicatedInputs().size() / getN();
  if (index < replicated)
    return getReplicatedInputs().slice(index * getN(), getN());
  return getPackedInputs().slice(index - replicated, 1);
}

LogicalResult ReplicateOp::verify() {
  if (failed(verifyDevices(*this)))
    return failure();
  size_t replicated = getReplicatedInputs().size();
  if (replicated % getN() != 0)
    return emitOpError("cannot share ")
           << replicated << " replicated inputs among " << getN() << " replicas";
  size_t expected = (replicated / getN()) + getPackedInputs().size();
  if (getBody()->getNumArguments() != expected)
    return emitOpError("needs a region argument for each of its ")
           << expected << " inputs, but has " << getBody()->getNumArguments();
  for (BlockArgument argument : getBody()->getArguments())
    if (failed(verifyCopies(*this, getOperandsOf(argument), argument.getType(),
                            "argument #" + Twine(argument.getArgNumber()))))
      return failure();
  return success();
}

LogicalResult ReplicateOp::verifyRegions() {
  TypeRange returned = getBody()->back().getOperandTypes();
  if (getNumResults() != returned.size() * getN())
    return emitOpError("needs ") << getN() << " results for each of its " << returned.size()
                                 << " returned values, but has " << getNumResults();
  for (auto [index, type] : llvm::enumerate(returned))
    if (failed(verifyCopies(*this, getResultsOf(index), type, "returned value #" + Twine(index))))
      return failure();
  return success();
}

} // namespace tftidy::tf_device
