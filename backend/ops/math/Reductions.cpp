#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

constexpr auto square = [](S x) { return x * conj(x); };

/// The shapes that reducing input 0 over the axes of input 1 gives.
struct Reduced {
  explicit Reduced(const OpKernelContext &op) : kept(op.input(0).shape()) {
    llvm::SmallVector<bool> isReduced(kept.size());
    for (std::int64_t axis : op.input(1).ints())
      require(!std::exchange(isReduced[normalizeAxis(axis, kept.rank())], true),
              "axis {0} is named twice", axis);
    for (auto [size, goes] : llvm::zip(kept, isReduced)) {
      if (goes)
        termCount *= std::exchange(size, 1);
      if (!goes || op.flag("keep_dims"))
        result.push_back(size);
    }
  }

  Shape kept; ///< With size 1 on those axes.
  Shape result;
  std::int64_t termCount = 1;
};

OpFunction reduction(Reducer reducer) {
  return [reducer](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    Reduced shapes(op);
    Tensor total = shapes.termCount == 1 ? input
                                         : op.machine.reduce(input.dtype(), shapes.kept, reducer,
                                                             Formula::identity(), {input});
    op.setOutput(total.reshaped(shapes.result));
  };
}

void mean(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Reduced shapes(op);
  if (shapes.termCount == 1)
    return op.setOutput(input.reshaped(shapes.result));
  DType wide = computeTypeOf(input.dtype());
  if (isInteger(wide))
    wide = isUnsigned(wide) ? DType::U64 : DType::I64;
  Tensor total = op.machine.reduce(wide, shapes.kept, Reducer::Sum, Formula::identity(), {input});
  op.setOutput(op.machine.compute(
      input.dtype(), [](S sum, S terms) { return sum / terms; },
      {total.reshaped(shapes.result), StridedView::number(wide, shapes.termCount)}));
}

Tensor sumOfSquares(OpKernelContext &op, const Shape &shape) {
  return op.machine.reduce(computeTypeOf(op.outputType()), shape, Reducer::Sum, square,
                           {op.input(0)});
}

/// The first place of the extreme. As in TensorFlow, a NaN is never it unless all are.
OpFunction placeOfExtreme(Reducer reducer, Formula ignoringNan) {
  return [=](OpKernelContext &op) {
    const Tensor &input = op.input(0);
    int axis = normalizeAxis(op.intInput(1), input.rank());
    require(input.size(axis) > 0, "axis {0} of {1} is empty", axis, input);
    Shape kept = input.shape().with(axis, 1);
    StridedView size = StridedView::bits(DType::I64, input.size(axis));
    Tensor extreme = op.machine.reduce(input.dtype(), kept, reducer, ignoringNan, {input});
    Tensor first = op.machine.reduce(
        DType::I64, kept, Reducer::Min,
        [](S x, S best, S place, S none) { return select(x == best, place, none); },
        {input, extreme, StridedView::coordinates(input.shape(), axis), size});
    op.setOutput(op.machine.compute(op.outputType(),
                                    [](S place, S none) { return select(place == none, 0, place); },
                                    {first.reshaped(kept.without(axis)), size}));
  };
}

constexpr double infinity = std::numeric_limits<double>::infinity();

S logOfSum(S a, S b) {
  S high = max(a, b);
  return select(abs(high) == infinity, high, high + log1p(exp(min(a, b) - high)));
}

/// `step` takes an element, whether the scan is exclusive, and the running value. It gives the next
/// running value, and the result.
OpFunction scan(double start, Formula step) {
  return [=](OpKernelContext &op) {
    StridedView input = op.input(0);
    int axis = normalizeAxis(scalarInput(op, 1).onlyInt(), input.rank());
    StridedView result = op.allocateOutput(0, input.sizes);
    if (op.flag("reverse")) {
      input = input.reversed(axis);
      result = result.reversed(axis);
    }
    Tensor running =
        op.machine.filled(computeTypeOf(input.dtype), input.sizes.with(axis, 1), start);
    op.machine.map(step, {input, StridedView::number(DType::Bool, op.flag("exclusive"))},
                   {running, result});
  };
}

std::array<S, 2> advance(S isExclusive, S before, S after) {
  return {after, select(isExclusive, before, after)};
}

} // namespace

void addReductionOps(OpLibrary &ops) {
  ops.add("Sum", reduction(Reducer::Sum));
  ops.add("Prod", reduction(Reducer::Product));
  ops.add("Max Any", reduction(Reducer::Max));
  ops.add("Min All", reduction(Reducer::Min));
  ops.add("Mean", mean);
  ops.add("EuclideanNorm", [](OpKernelContext &op) {
    Reduced shapes(op);
    op.setOutput(op.machine.compute(
        op.outputType(), [](S x) { return sqrt(isInteger(x.dtype()) ? x.to(DType::F64) : x); },
        {sumOfSquares(op, shapes.kept).reshaped(shapes.result)}));
  });
  ops.add("L2Loss", [](OpKernelContext &op) {
    op.setOutput(
        op.machine.compute(op.outputType(), [](S x) { return x / 2; }, {sumOfSquares(op, {})}));
  });
  ops.add("ArgMax",
          placeOfExtreme(Reducer::Max, [](S x) { return select(isNan(x), -infinity, x); }));
  ops.add("ArgMin",
          placeOfExtreme(Reducer::Min, [](S x) { return select(isNan(x), infinity, x); }));
  ops.add("Cumsum", scan(0, [](S x, S lags, S sum) { return advance(lags, sum, sum + x); }));
  ops.add("Cumprod", scan(1, [](S x, S lags, S all) { return advance(lags, all, all * x); }));
  ops.add("CumulativeLogsumexp",
          scan(-infinity, [](S x, S lags, S sum) { return advance(lags, sum, logOfSum(sum, x)); }));
}

} // namespace tftidy::backend
