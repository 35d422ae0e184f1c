#include "backend/tensor/Shape.h"

#include "backend/tensor/Failure.h"
#include "formats/Limits.h"
#include "tensor/PartialShape.h"

namespace tftidy::backend {

std::int64_t Shape::count() const {
  if (std::optional<std::int64_t> count = numElements(*this))
    return *count;
  require(rank() <= limits::tensorRank, "a tensor cannot have rank {0}", rank());
  for (std::int64_t size : *this)
    require(size >= 0, "a shape cannot have the size {0}", size);
  fail("the shape {0} has too many elements", *this);
}

Shape Shape::with(int axis, std::int64_t size) const {
  Shape changed = *this;
  changed[axis] = size;
  return changed;
}

Shape Shape::operator+(const Shape &rest) const {
  Shape joined = *this;
  joined.append(rest);
  return joined;
}

std::string displayName(const Shape &shape) { return toString(PartialShapeRef(shape)); }

int normalizeAxis(std::int64_t axis, int rank) {
  require(axis >= -rank && axis < rank, "there is no axis {0} in a tensor of rank {1}", axis, rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Shape broadcastShapes(const Shape &first, const Shape &second) {
  std::optional<Dimensions> result = broadcastDimensions(first, second);
  if (!result)
    fail("the shapes {0} and {1} do not broadcast", first, second);
  return llvm::ArrayRef(*result);
}

bool fits(const Shape &shape, const Shape &pattern) { return areCompatible(shape, pattern); }

} // namespace tftidy::backend
