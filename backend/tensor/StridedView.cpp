#include "backend/tensor/StridedView.h"

namespace tftidy::backend {

StridedView::StridedView(Source source, DType dtype, const Shape &shape)
    : source(source), dtype(dtype), sizes(shape), strides(shape.size()) {
  std::int64_t stride = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= sizes[axis];
  }
}

StridedView::StridedView(const Tensor &tensor)
    : StridedView(Source::Memory, tensor.dtype(), tensor.shape()) {
  buffer = &tensor.buffer();
  offset = tensor.offset();
}

StridedView StridedView::positions(const Shape &shape) {
  return {Source::Position, DType::I64, shape};
}

StridedView StridedView::coordinates(const Shape &shape, int axis) {
  StridedView view = positions(shape);
  view.strides = Shape(shape.size(), 0).with(axis, 1);
  return view;
}

StridedView StridedView::number(DType dtype, double value) {
  dtype = partTypeOf(dtype);
  if (!isReal(dtype))
    unsupported("there is no arithmetic on {0}", dtype);
  return bits(dtype, encodeNumber(dtype, value));
}

StridedView StridedView::bits(DType dtype, std::uint64_t value) {
  StridedView view(Source::Immediate, dtype, {});
  view.offset = static_cast<std::int64_t>(value);
  return view;
}

StridedView StridedView::broadcastTo(const Shape &shape) const {
  StridedView view = *this;
  if (sizes == shape)
    return view;
  int added = shape.rank() - rank();
  require(added >= 0, "the shape {0} does not broadcast to {1}", sizes, shape);
  view.sizes = shape;
  view.strides.assign(shape.size(), 0);
  for (int axis = 0; axis < rank(); ++axis) {
    if (sizes[axis] == shape[added + axis])
      view.strides[added + axis] = strides[axis];
    else
      require(sizes[axis] == 1, "the shape {0} does not broadcast to {1}", sizes, shape);
  }
  return view;
}

StridedView StridedView::slice(int axis, std::int64_t first, std::int64_t size,
                               std::int64_t step) const {
  axis = normalizeAxis(axis, rank());
  std::int64_t span = 0;
  auto isInside = [&](std::int64_t index) { return index >= 0 && index < sizes[axis]; };
  require(size == 0 || (size > 0 && isInside(first) && !llvm::MulOverflow(size - 1, step, span) &&
                        span < sizes[axis] && isInside(first + span)),
          "axis {0} of {1} has no {2} elements from {3} on", axis, sizes, size, first);
  StridedView view = *this;
  view.sizes[axis] = size;
  if (size > 0)
    view.offset += first * strides[axis];
  if (size > 1)
    view.strides[axis] *= step;
  return view;
}

StridedView StridedView::select(int axis, std::int64_t index) const {
  axis = normalizeAxis(axis, rank());
  StridedView view = slice(axis, index, 1);
  view.sizes.erase(view.sizes.begin() + axis);
  view.strides.erase(view.strides.begin() + axis);
  return view;
}

StridedView StridedView::transposed(llvm::ArrayRef<std::int64_t> order) const {
  require(std::ranges::is_permutation(order, llvm::to_vector(llvm::seq<std::int64_t>(rank()))),
          "{0} is no order of the axes of {1}", Shape(order), sizes);
  StridedView view = *this;
  for (auto [axis, from] : llvm::enumerate(order)) {
    view.sizes[axis] = sizes[from];
    view.strides[axis] = strides[from];
  }
  return view;
}

StridedView StridedView::withAxis(int axis, std::int64_t size) const {
  axis = normalizeAxis(axis, rank() + 1);
  StridedView view = *this;
  view.sizes.insert(view.sizes.begin() + axis, size);
  view.strides.insert(view.strides.begin() + axis, 0);
  return view;
}

StridedView StridedView::split(int axis, const Shape &parts) const {
  axis = normalizeAxis(axis, rank());
  require(parts.count() == sizes[axis], "axis {0} of {1} does not split into {2}", axis, sizes,
          parts);
  Shape inner = positions(parts).strides;
  for (std::int64_t &stride : inner)
    stride *= strides[axis];
  StridedView view = *this;
  view.sizes = sizes.before(axis) + parts + sizes.from(axis + 1);
  view.strides = strides.before(axis) + inner + strides.from(axis + 1);
  return view;
}

StridedView StridedView::indexed(int axis, std::int64_t size) const {
  axis = normalizeAxis(axis, rank());
  StridedView view = *this;
  view.indexStride = strides[axis];
  view.sizes[axis] = size;
  view.strides[axis] = 0;
  return view;
}

StridedView StridedView::part(int index) const {
  require(isComplex(dtype), "complex numbers are wanted, and not {0}", dtype);
  StridedView view = *this;
  view.dtype = partTypeOf(dtype);
  view.offset = (2 * offset) + index;
  for (std::int64_t &stride : view.strides)
    stride *= 2;
  if (view.indexStride)
    *view.indexStride *= 2;
  return view;
}

} // namespace tftidy::backend
