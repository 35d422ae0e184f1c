#pragma once

#include "backend/tensor/Tensor.h"

namespace tftidy::backend {

/// What a kernel reads or writes: an element for each point of `sizes`, at `offset` plus the point
/// times `strides`. Slices, transposes, broadcasts and windows are all views, so that few kernels
/// serve many ops. Each method checks that the view stays inside its tensor.
struct StridedView {
  enum class Source : std::uint8_t {
    Memory,
    Position,  ///< The element is its own address, as an int64.
    Immediate, ///< Every element is `offset`'s bits, which are passed with the launch.
  };

  StridedView(const Tensor &tensor);
  /// 0, 1, 2 and so on, in row-major order.
  static StridedView positions(const Shape &shape);
  /// The coordinate on `axis`.
  static StridedView coordinates(const Shape &shape, int axis);
  /// Scalars that broadcast to any shape. A number for a complex dtype is a real one.
  static StridedView number(DType dtype, double value);
  static StridedView bits(DType dtype, std::uint64_t value);

  int rank() const { return sizes.rank(); }

  StridedView broadcastTo(const Shape &shape) const;
  /// `size` elements of `axis`, from `first` on, `step` apart.
  StridedView slice(int axis, std::int64_t first, std::int64_t size, std::int64_t step = 1) const;
  /// One element of `axis`, which is dropped.
  StridedView select(int axis, std::int64_t index) const;
  /// Axis k of the result is axis `order[k]`.
  StridedView transposed(llvm::ArrayRef<std::int64_t> order) const;
  /// A new axis, along which the elements repeat.
  StridedView withAxis(int axis, std::int64_t size = 1) const;
  /// `axis` as several, whose sizes are `parts`.
  StridedView split(int axis, const Shape &parts) const;
  StridedView reversed(int axis) const { return slice(axis, sizes[axis] - 1, sizes[axis], -1); }
  /// `axis` becomes one of `size`, on which the launch's indices say which element is meant.
  StridedView indexed(int axis, std::int64_t size) const;

  /// Of complex numbers: the real parts for 0, and the imaginary ones for 1.
  StridedView part(int index) const;

  llvm::IntrusiveRefCntPtr<Buffer> buffer;
  Source source = Source::Memory;
  DType dtype;
  std::int64_t offset = 0;
  Shape sizes;
  Shape strides;
  /// If it is `indexed`: the distance from one index to the next.
  std::optional<std::int64_t> indexStride;

private:
  StridedView(Source source, DType dtype, const Shape &shape);
};

} // namespace tftidy::backend
