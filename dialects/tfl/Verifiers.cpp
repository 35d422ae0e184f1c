#include "dialects/common/Checks.h"
#include "dialects/tfl/Tfl.h"

using namespace mlir;

namespace tftidy::tfl {
namespace {

TypeList yieldedBy(Region &region) {
  return {"values yielded by region #" + std::to_string(region.getRegionNumber()),
          region.empty() ? TypeRange() : TypeRange(region.front().back().getOperands())};
}

} // namespace

LogicalResult IfOp::verifyRegions() {
  for (Region *branch : getRegions())
    if (failed(verifyCountsAgree(*this, {"results", getOutputs()}, yieldedBy(*branch))))
      return failure();
  return success();
}

LogicalResult WhileOp::verifyRegions() {
  return verifyCountsAgree(*this, {"operands", getInputs()}, {"results", getOutputs()});
}

LogicalResult ControlNodeOp::verifyRegions() {
  return verifyTypesAgree(*this, {"data results", getOutputs()}, yieldedBy(getContents()),
                          areEqual);
}

} // namespace tftidy::tfl
