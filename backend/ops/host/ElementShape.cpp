#include "backend/ops/host/ElementShape.h"

#include "tensor/PartialShape.h"

namespace tftidy::backend {

ElementShape ElementShape::decode(const Tensor &tensor) {
  if (tensor.rank() == 0 && tensor.onlyInt() == -1)
    return {};
  requireRank(tensor, 1, "a shape other than -1");
  Shape sizes(tensor.ints());
  for (std::int64_t size : sizes)
    require(size >= -1, "a shape cannot have the size {0}", size);
  return sizes;
}

Tensor ElementShape::encode(DType dtype) const {
  return has_value() ? Tensor::ofInts(dtype, value()) : Tensor::ofInt(dtype, -1);
}

bool ElementShape::isComplete() const { return has_value() && isFullyDefined(value()); }

const Shape &ElementShape::complete(llvm::StringRef purpose) const {
  if (!isComplete())
    fail("the shape of the elements is needed {0}, and is {1}", purpose,
         has_value() ? displayName(value()) : "unknown");
  return value();
}

ElementShape ElementShape::merged(const ElementShape &other) const {
  if (!has_value() || !other)
    return other ? other : *this;
  require(areCompatible(value(), *other), "the elements cannot have both the shapes {0} and {1}",
          value(), *other);
  return Shape(llvm::ArrayRef(*mergeShapes(value(), *other)));
}

void ElementShape::admit(const Tensor &element) const {
  if (has_value())
    requireShape(element, value(), "the element");
}

ElementShape ElementShape::withoutFirstAxis() const {
  if (!has_value())
    return {};
  require(!value().empty(), "the elements are scalars, and have no first axis");
  return value().from(1);
}

} // namespace tftidy::backend
