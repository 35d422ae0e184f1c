#include "dialects/tf_type/Compatibility.h"

#include "dialects/tf_type/DataType.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tftidy::tf_type {
namespace {

bool shapesBroadcast(TensorType a, TensorType b) {
  if (!a.hasRank() || !b.hasRank())
    return true;
  for (auto [x, y] : llvm::zip(llvm::reverse(a.getShape()), llvm::reverse(b.getShape())))
    if (x != y && x != 1 && y != 1 && ShapedType::isStatic(x) && ShapedType::isStatic(y))
      return false;
  return true;
}

} // namespace

bool areCastCompatible(Type a, Type b) {
  if (a == b)
    return true;
  if (isa<TensorType>(a) && isa<TensorType>(b))
    return succeeded(verifyCompatibleShape(a, b)) &&
           areCastCompatible(getElementTypeOrSelf(a), getElementTypeOrSelf(b));
  if (isa<ResourceType>(a) && isa<ResourceType>(b))
    return subtypesOf(a).empty() || subtypesOf(b).empty() ||
           std::ranges::equal(subtypesOf(a), subtypesOf(b), areCastCompatible);
  return isa<VariantType>(a) && isa<VariantType>(b);
}

bool areBroadcastCompatible(Type a, Type b) {
  a = dropRef(a);
  b = dropRef(b);
  if (a == b)
    return true;
  if (!isa<TensorType>(a) || !isa<TensorType>(b) ||
      getElementTypeOrSelf(dropSubtypes(a)) != getElementTypeOrSelf(dropSubtypes(b)))
    return false;
  for (auto [x, y] : llvm::zip(subtypesOf(a), subtypesOf(b)))
    if (!areBroadcastCompatible(x, y))
      return false;
  return shapesBroadcast(cast<TensorType>(a), cast<TensorType>(b));
}

} // namespace tftidy::tf_type
