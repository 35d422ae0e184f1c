#include "backend/ops/host/PartialShape.h"

namespace tftidy::backend {

PartialShape PartialShape::decode(const Tensor &tensor) {
  if (tensor.rank() == 0 && tensor.onlyInt() == -1)
    return {};
  requireRank(tensor, 1, "a shape other than -1");
  Shape sizes(tensor.ints());
  for (std::int64_t size : sizes)
    require(size >= -1, "a shape cannot have the size {0}", size);
  return sizes;
}

Tensor PartialShape::encode(DType dtype) const {
  return has_value() ? Tensor::ofInts(dtype, value()) : Tensor::ofInt(dtype, -1);
}

bool PartialShape::isComplete() const {
  return has_value() && llvm::all_of(value(), [](std::int64_t size) { return size >= 0; });
}

const Shape &PartialShape::complete(llvm::StringRef purpose) const {
  if (!isComplete())
    fail("the shape of the elements is needed {0}, and is {1}", purpose,
         has_value() ? spell(value()) : "unknown");
  return value();
}

PartialShape PartialShape::merged(const PartialShape &other) const {
  if (!has_value() || !other)
    return other ? other : *this;
  Shape sizes = value();
  bool agree = sizes.rank() == other->rank();
  for (auto [mine, theirs] : llvm::zip(sizes, *other)) {
    agree &= mine < 0 || theirs < 0 || mine == theirs;
    mine = std::max(mine, theirs);
  }
  require(agree, "the elements cannot have both the shapes {0} and {1}", value(), *other);
  return sizes;
}

void PartialShape::admit(const Tensor &element) const {
  if (has_value())
    requireShape(element, value(), "the element");
}

PartialShape PartialShape::withoutFirstAxis() const {
  if (!has_value())
    return {};
  require(!value().empty(), "the elements are scalars, and have no first axis");
  return value().from(1);
}

} // namespace tftidy::backend
