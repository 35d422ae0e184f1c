#include "backend/ops/Operands.h"
#include "backend/ops/nn/Windows.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

/// The V2 forms take the window and the strides as their last two inputs.
Shape perAxis(const OpKernelContext &op, const char *key, int fromEnd) {
  Shape numbers = op.has(key) ? op.intsAttribute(key) : op.intsInput(op.inputCount() - fromEnd);
  // The ops with an argmax pass over what is said of the channels.
  if (op.has("include_batch_in_index") && !numbers.empty())
    numbers.back() = 1;
  return numbers;
}

Shape sizesOf(const OpKernelContext &op) { return perAxis(op, "ksize", 2); }
Shape stridesOf(const OpKernelContext &op) { return perAxis(op, "strides", 1); }

struct Pool {
  Pool(const OpKernelContext &op, const Shape &inputShape)
      : format(op, inputShape.rank()), channels(format.channelsLast(inputShape).back()),
        windows(op, format, format.channelsLast(inputShape), windowOf(op), stridesOf(op)) {
    Shape margins = op.intsAttribute("explicit_paddings");
    for (auto [index, margin] : llvm::enumerate(margins))
      require(margin == 0 || margin < sizesOf(op)[index / 2],
              "a padding is as large as the window");
  }

  Shape windowOf(const OpKernelContext &op) const {
    Shape sizes = format.channelsLast(sizesOf(op));
    require(sizes.front() == 1 && sizes.back() == 1, "it pools over the batch or the channels");
    return sizes.from(1);
  }

  Shape outputShape() const { return format.inOwnOrder(windows.outputShape(channels)); }
  StridedView ofInput(const Tap &tap, const StridedView &images) const {
    return tap.ofInput(format.channelsLast(images));
  }
  StridedView ofOutput(const Tap &tap, const StridedView &images) const {
    return tap.ofOutput(format.channelsLast(images));
  }

  Tensor reduce(DeviceContext &machine, const Tensor &input, DType dtype, Reducer reducer) const {
    Tensor total = machine.filled(dtype, outputShape(), neutralOf(reducer, dtype));
    windows.forEachTap([&](const Tap &tap) {
      machine.accumulate(reducer, Formula::identity(), ofInput(tap, input), ofOutput(tap, total));
    });
    return total;
  }

  /// Divides each point by the number of inputs in its window, which leaves out padding.
  Tensor divideByCounts(DeviceContext &machine, const Tensor &totals, DType dtype) const {
    Shape shape = format.inOwnOrder(windows.outputShape(1).with(0, 1));
    Tensor counts = machine.filled(computeTypeOf(dtype), shape, 0);
    windows.forEachTap([&](const Tap &tap) {
      machine.accumulate(Reducer::Sum, Formula::identity(), StridedView::number(counts.dtype(), 1),
                         ofOutput(tap, counts));
    });
    return machine.compute(dtype, [](S sum, S count) { return sum / count; }, {totals, counts});
  }

  ImageFormat format;
  std::int64_t channels;
  Windows windows;
};

/// A window over the channels must tile them, and span nothing else.
void maxPoolChannels(OpKernelContext &op, std::int64_t depth) {
  const Tensor &input = op.input(0);
  Shape window = {1, 1, 1, depth};
  require(sizesOf(op) == window && stridesOf(op).size() == 4 && stridesOf(op).back() == depth &&
              input.size(-1) % depth == 0,
          "a window over the channels must tile them, and span no other axis");
  Shape shape = input.shape().with(3, input.size(3) / depth);
  Tensor windows = input.reshaped(shape + Shape{depth});
  Tensor largest = op.machine.reduce(input.dtype(), shape + Shape{1}, Reducer::Max,
                                     Formula::identity(), {windows});
  op.setOutput(largest.reshaped(shape));
}

/// Nothing unless the window spans several channels.
std::optional<std::int64_t> depthOf(const OpKernelContext &op) {
  Shape sizes = sizesOf(op);
  bool isDeep = op.input(0).rank() == 4 && sizes.rank() == 4 && sizes.back() > 1 &&
                !ImageFormat(op, 4).isChannelsFirst;
  return isDeep ? std::optional(sizes.back()) : std::nullopt;
}

void maxPool(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  if (std::optional<std::int64_t> depth = depthOf(op))
    return maxPoolChannels(op, *depth);
  op.setOutput(Pool(op, input.shape()).reduce(op.machine, input, input.dtype(), Reducer::Max));
}

/// The gradient goes to the first element of each window that is its largest.
void maxPoolGrad(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Pool pool(op, input.shape());
  requireShape(op.input(1), pool.outputShape(), "the pooled values");
  requireShape(op.input(2), pool.outputShape(), "the gradient");
  Tensor result = op.machine.filled(op.outputType(), input.shape(), 0);
  Tensor unclaimed = op.machine.copyOf(op.input(2));
  pool.windows.forEachTap([&](const Tap &tap) {
    op.machine.map(
        [](S x, S largest, S sum, S left) {
          return std::array{sum + select(x == largest, left, 0), select(x == largest, 0, left)};
        },
        {pool.ofInput(tap, input), pool.ofOutput(tap, op.input(1))},
        {pool.ofInput(tap, result), pool.ofOutput(tap, unclaimed)});
  });
  op.setOutput(result);
}

/// For each window, where in `input` its first largest element is.
Tensor placesOfLargest(OpKernelContext &op, const Pool &pool, const Tensor &largest) {
  const Tensor &input = op.input(0);
  Tensor places = op.machine.filled(DType::I64, pool.outputShape(), input.count() - 1);
  pool.windows.forEachTap([&](const Tap &tap) {
    op.machine.map([](S x, S best, S place,
                      S first) { return select((x == best) | isNan(x), min(place, first), first); },
                   {pool.ofInput(tap, input), pool.ofOutput(tap, largest),
                    pool.ofInput(tap, StridedView::positions(input.shape()))},
                   pool.ofOutput(tap, places));
  });
  return places;
}

/// What a place within one image is short of a place in the batch.
StridedView batchOffsets(const OpKernelContext &op, int rank) {
  const Tensor &input = op.input(0);
  StridedView offsets = StridedView::coordinates(Shape(rank, 1).with(0, input.size(0)), 0);
  offsets.strides[0] = op.flag("include_batch_in_index") ? 0 : input.shape().from(1).count();
  return offsets;
}

void maxPoolWithArgmax(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Pool pool(op, input.shape());
  Tensor largest = pool.reduce(op.machine, input, input.dtype(), Reducer::Max);
  op.setOutput(largest);
  op.setOutput(
      1, op.machine.compute(op.outputType(1), [](S place, S base) { return place - base; },
                            {placesOfLargest(op, pool, largest), batchOffsets(op, input.rank())}));
}

/// Input 2 as places in the whole of input 0.
Tensor givenPlaces(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  requireShape(op.input(2), Pool(op, input.shape()).outputShape(), "the places");
  return checkedIndices(
      op.machine.compute(DType::I64, [](S place, S base) { return place.to(DType::I64) + base; },
                         {op.input(2), batchOffsets(op, input.rank())}),
      input.count());
}

void maxPoolGradWithArgmax(OpKernelContext &op) {
  Tensor places = givenPlaces(op);
  requireShape(op.input(1), op.input(2).shape(), "the gradient");
  Tensor result = op.machine.filled(op.outputType(), op.input(0).shape(), 0);
  scatterRows(op.machine, asMatrix(result, result.rank()), places,
              asMatrix(op.input(1), result.rank()), [](S x, S sum) { return sum + x; });
  op.setOutput(result);
}

/// The gradient of a gradient is the elements of `grad` at the places of the largest.
void setElementsAt(OpKernelContext &op, const Tensor &grad, const Tensor &places,
                   const Shape &shape) {
  requireShape(grad, op.input(0).shape(), "the gradient");
  op.setOutput(gatherRows(op.machine, asMatrix(grad, grad.rank()), places).reshaped(shape));
}

void maxPoolGradGrad(OpKernelContext &op) {
  Pool pool(op, op.input(0).shape());
  requireShape(op.input(1), pool.outputShape(), "the pooled values");
  setElementsAt(op, op.input(2),
                checkedIndices(placesOfLargest(op, pool, op.input(1)), op.input(0).count()),
                pool.outputShape());
}

void avgPool(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Pool pool(op, input.shape());
  Tensor totals = pool.reduce(op.machine, input, computeTypeOf(input.dtype()), Reducer::Sum);
  op.setOutput(pool.divideByCounts(op.machine, totals, input.dtype()));
}

void avgPoolGrad(OpKernelContext &op) {
  DType wide = computeTypeOf(op.outputType());
  Tensor result = op.machine.filled(wide, op.intsInput(0), 0);
  Pool pool(op, result.shape());
  requireShape(op.input(1), pool.outputShape(), "the gradient");
  Tensor shares = pool.divideByCounts(op.machine, op.input(1), wide);
  pool.windows.forEachTap([&](const Tap &tap) {
    op.machine.accumulate(Reducer::Sum, Formula::identity(), pool.ofOutput(tap, shares),
                          pool.ofInput(tap, result));
  });
  op.setOutput(op.machine.cast(result, op.outputType()));
}

} // namespace

void addPoolingOps(OpLibrary &ops) {
  ops.add("MaxPool MaxPoolV2 MaxPool3D", maxPool);
  ops.add("MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad", maxPoolGrad);
  ops.add("MaxPoolGradGrad MaxPoolGradGradV2 MaxPool3DGradGrad", maxPoolGradGrad);
  ops.add("MaxPoolWithArgmax", maxPoolWithArgmax);
  ops.add("MaxPoolGradWithArgmax", maxPoolGradWithArgmax);
  ops.add("AvgPool AvgPool3D", avgPool);
  ops.add("AvgPoolGrad AvgPool3DGrad", avgPoolGrad);
}

} // namespace tftidy::backend
