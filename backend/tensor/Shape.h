#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <string>

namespace tftidy::backend {

/// Sizes, or any other short list of integers with one for each axis.
struct Shape : llvm::SmallVector<std::int64_t, 5> {
  using SmallVector::SmallVector;
  Shape() = default;
  Shape(llvm::ArrayRef<std::int64_t> sizes) : SmallVector(sizes) {}

  int rank() const { return static_cast<int>(size()); }
  /// The product of the sizes. Fails if one is negative, or if it overflows.
  std::int64_t count() const;
  Shape before(int axis) const { return llvm::ArrayRef<std::int64_t>(*this).take_front(axis); }
  Shape from(int axis) const { return llvm::ArrayRef<std::int64_t>(*this).drop_front(axis); }
  Shape with(int axis, std::int64_t size) const;
  Shape without(int axis) const { return before(axis) + from(axis + 1); }
  /// One after the other.
  Shape operator+(const Shape &rest) const;
};

/// "[2, 3]". A negative size is unknown, and is spelt "?".
std::string displayName(const Shape &shape);

/// An axis from 0, given one that may count from the end. Fails if there is no such axis.
int normalizeAxis(std::int64_t axis, int rank);

/// The shape to which both broadcast. Fails if there is none.
Shape broadcastShapes(const Shape &first, const Shape &second);

/// True if `shape` is what `pattern`, whose negative sizes are unknown, describes.
bool fits(const Shape &shape, const Shape &pattern);

} // namespace tftidy::backend
