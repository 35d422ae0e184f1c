#include "backend/tensor/Shape.h"

#include "backend/tensor/Failure.h"

namespace tftidy::backend {

std::int64_t Shape::count() const {
  // Zeros are left out of the check, so that every part of a shape can be counted if the whole can.
  constexpr std::int64_t most = INT64_MAX / 64;
  std::int64_t product = 1;
  bool isEmpty = false;
  for (std::int64_t size : *this) {
    if (size < 0)
      fail("a shape cannot have the size {0}", size);
    isEmpty |= size == 0;
    if (size > 0 && (llvm::MulOverflow(product, size, product) || product > most))
      fail("the shape {0} has too many elements", *this);
  }
  return isEmpty ? 0 : product;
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

std::string spell(const Shape &shape) {
  auto spellSize = [](std::int64_t size) { return size < 0 ? "?" : std::to_string(size); };
  return "[" + llvm::join(llvm::map_range(shape, spellSize), ", ") + "]";
}

int normalizeAxis(std::int64_t axis, int rank) {
  require(axis >= -rank && axis < rank, "there is no axis {0} in a tensor of rank {1}", axis, rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Shape broadcastShapes(const Shape &first, const Shape &second) {
  bool isFirstLonger = first.size() >= second.size();
  Shape result = isFirstLonger ? first : second;
  for (auto [size, other] :
       llvm::zip(llvm::reverse(result), llvm::reverse(isFirstLonger ? second : first))) {
    require(size == other || size == 1 || other == 1, "the shapes {0} and {1} do not broadcast",
            first, second);
    size = size == 1 ? other : size;
  }
  return result;
}

bool fits(const Shape &shape, const Shape &pattern) {
  return std::ranges::equal(shape, pattern, [](std::int64_t size, std::int64_t wanted) {
    return wanted < 0 || size == wanted;
  });
}

} // namespace tftidy::backend
