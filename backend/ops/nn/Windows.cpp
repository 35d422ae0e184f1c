#include "backend/ops/nn/Windows.h"

namespace tftidy::backend {

ImageFormat::ImageFormat(const OpKernelContext &op, int rank)
    : isChannelsFirst(op.stringAttribute("data_format").starts_with("NC") ||
                      op.stringAttribute("data_format") == "CHANNELS_FIRST") {
  if (op.stringAttribute("data_format").contains("VECT"))
    unsupported("its format packs the channels");
  require(rank >= 2, "its input must have a batch and channels");
  llvm::append_range(order, llvm::seq(rank));
  if (isChannelsFirst)
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
}

StridedView ImageFormat::channelsLast(const StridedView &images) const {
  require(images.rank() == order.rank(), "images must have rank {0}, and not the shape {1}",
          order.rank(), images.sizes);
  return images.transposed(order);
}

Shape ImageFormat::channelsLast(const Shape &numbers) const {
  require(numbers.size() == order.size(), "{0} must have {1} numbers", numbers, order.size());
  return Shape(llvm::map_to_vector(order, [&](std::int64_t axis) { return numbers[axis]; }));
}

Shape ImageFormat::inOwnOrder(const Shape &numbers) const {
  Shape own(order.size());
  for (auto [axis, number] : llvm::zip(order, numbers))
    own[axis] = number;
  return own;
}

StridedView Tap::select(StridedView images, const Shape &starts, bool isStrided) const {
  for (int k = 0; k < sizes.rank(); ++k)
    images = images.slice(k + 1, starts[k], sizes[k], isStrided ? strides[k] : 1);
  return images;
}

Windows::Windows(const OpKernelContext &op, const ImageFormat &format, const Shape &input,
                 const Shape &windowSizes, const Shape &givenStrides)
    : batch(input[0]) {
  int rank = input.rank();
  auto perAxis = [&](const Shape &given, std::int64_t otherwise) {
    return given.empty() ? Shape(rank, otherwise) : format.channelsLast(given);
  };
  Shape strides = format.channelsLast(givenStrides);
  Shape dilations = perAxis(op.intsAttribute(op.has("rates") ? "rates" : "dilations"), 1);
  Shape margins[2];
  for (auto [index, amount] : llvm::enumerate(op.intsAttribute("explicit_paddings")))
    margins[index % 2].push_back(amount);
  Shape before = perAxis(margins[0], 0);
  Shape after = perAxis(margins[1], 0);
  require(strides.front() == 1 && strides.back() == 1,
          "its window strides over the batch or the channels");
  require(dilations.front() == 1 && dilations.back() == 1,
          "its window is dilated over the batch or the channels");

  for (int axis = 1; axis < rank - 1; ++axis) {
    std::int64_t size = input[axis];
    std::int64_t window = windowSizes[axis - 1];
    for (std::int64_t number :
         {window, strides[axis], dilations[axis], before[axis] + 1, after[axis] + 1})
      require(number > 0 && number <= INT32_MAX,
              "its window, strides or paddings are out of range");
    std::int64_t reach = ((window - 1) * dilations[axis]) + 1;
    if (op.stringAttribute("padding") == "SAME") {
      std::int64_t outputs = llvm::divideCeilSigned(size, strides[axis]);
      std::int64_t padding =
          std::max<std::int64_t>(0, ((outputs - 1) * strides[axis]) + reach - size);
      axes.push_back({size, outputs, window, strides[axis], dilations[axis], padding / 2});
      continue;
    }
    std::int64_t room = size + before[axis] + after[axis] - reach + strides[axis];
    require(room > -strides[axis], "its window is larger than its input {0}", input);
    axes.push_back(
        {size, room / strides[axis], window, strides[axis], dilations[axis], before[axis]});
  }
}

Shape Windows::outputShape(std::int64_t channels) const {
  Shape shape = {batch};
  for (const WindowAxis &axis : axes)
    shape.push_back(axis.outputSize);
  return shape + Shape{channels};
}

std::int64_t Windows::tapCount() const {
  return Shape(llvm::map_to_vector(axes, std::mem_fn(&WindowAxis::windowSize))).count();
}

void Windows::forEachTap(llvm::function_ref<void(const Tap &)> visit) const {
  Tap tap;
  tap.inputStarts = tap.outputStarts = tap.sizes = tap.strides = Shape(axes.size());
  auto walk = [&](auto &self, std::size_t k, std::int64_t number) -> void {
    if (k == axes.size()) {
      tap.number = number;
      return visit(tap);
    }
    const WindowAxis &axis = axes[k];
    // A huge window over a small input has few places that are not always padding.
    std::int64_t reach = axis.paddingBefore - ((axis.outputSize - 1) * axis.stride);
    std::int64_t place = std::max<std::int64_t>(0, reach / axis.dilation);
    for (; place < axis.windowSize; ++place) {
      std::int64_t shift = (place * axis.dilation) - axis.paddingBefore;
      if (shift >= axis.inputSize)
        break;
      std::int64_t first = std::max<std::int64_t>(0, llvm::divideCeilSigned(-shift, axis.stride));
      std::int64_t end =
          std::min(axis.outputSize, llvm::divideCeilSigned(axis.inputSize - shift, axis.stride));
      if (first >= end)
        continue;
      tap.inputStarts[k] = (first * axis.stride) + shift;
      tap.outputStarts[k] = first;
      tap.sizes[k] = end - first;
      tap.strides[k] = axis.stride;
      self(self, k + 1, (number * axis.windowSize) + place);
    }
  };
  walk(walk, 0, 0);
}

} // namespace tftidy::backend
