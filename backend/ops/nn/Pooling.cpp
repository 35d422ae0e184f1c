#include "backend/ops/nn/Windows.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

struct Pool {
  /// The V2 forms take the window and the strides as their last two inputs.
  Pool(const OpKernelContext &op, const Shape &inputShape)
      : format(op, inputShape.rank()), channels(format.channelsLast(inputShape).back()),
        windows(op, format, format.channelsLast(inputShape), windowOf(op),
                op.has("strides") ? op.intsAttribute("strides")
                                  : op.intsInput(op.inputCount() - 1)) {}

  Shape windowOf(const OpKernelContext &op) const {
    Shape sizes = format.channelsLast(op.has("ksize") ? op.intsAttribute("ksize")
                                                      : op.intsInput(op.inputCount() - 2));
    if (sizes.front() != 1 || sizes.back() != 1)
      unsupported("it pools over the batch or the channels");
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

void maxPool(OpKernelContext &op) {
  const Tensor &input = op.input(0);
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
  ops.add("AvgPool AvgPool3D", avgPool);
  ops.add("AvgPoolGrad AvgPool3DGrad", avgPoolGrad);
}

} // namespace tftidy::backend
