#include "dialects/common/Checks.h"

using namespace mlir;

namespace tftidy {

LogicalResult verifyCountsAgree(Operation *op, const TypeList &a, const TypeList &b) {
  if (a.types.size() == b.types.size())
    return success();
  return op->emitOpError("needs as many ") << a.noun << " as " << b.noun << ", but has "
                                           << a.types.size() << " and " << b.types.size();
}

LogicalResult verifyTypesAgree(Operation *op, const TypeList &a, const TypeList &b,
                               function_ref<bool(Type, Type)> agree) {
  if (failed(verifyCountsAgree(op, a, b)))
    return failure();
  for (auto [index, x, y] : llvm::enumerate(a.types, b.types))
    if (!agree(x, y))
      return op->emitOpError("has ") << a.noun << " and " << b.noun << " that disagree at #"
                                     << index << ": " << x << " and " << y;
  return success();
}

LogicalResult verifyControlsComeLast(Operation *op, StringRef noun, TypeRange types, Type control) {
  for (size_t index = 1; index < types.size(); ++index)
    if (types[index - 1] == control && types[index] != control)
      return op->emitOpError("has data at #")
             << index << " of its " << noun << ", after a control value; controls come last";
  return success();
}

} // namespace tftidy
