#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

constexpr auto square = [](S x) { return x * x; };

/// The shapes that reducing input 0 over the axes of input 1 gives.
struct Reduced {
  explicit Reduced(const OpKernelContext &op) : kept(op.input(0).shape()) {
    llvm::SmallVector<bool> isReduced(kept.size());
    for (std::int64_t axis : op.input(1).ints())
      isReduced[normalizeAxis(axis, kept.rank())] = true;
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

template <Reducer Kind>
void scan(OpKernelContext &op) {
  StridedView input = op.input(0);
  int axis = normalizeAxis(op.intInput(1), input.rank());
  StridedView result = op.allocateOutput(0, input.sizes);
  if (op.flag("reverse")) {
    input = input.reversed(axis);
    result = result.reversed(axis);
  }
  Tensor running = op.machine.filled(computeTypeOf(input.dtype), input.sizes.with(axis, 1),
                                     neutralOf(Kind, input.dtype));
  op.machine.map(
      [](S x, S isExclusive, S before) {
        S after = Kind == Reducer::Sum ? before + x : before * x;
        return std::array{after, select(isExclusive, before, after)};
      },
      {input, StridedView::number(DType::Bool, op.flag("exclusive"))}, {running, result});
}

} // namespace

void addReductionOps(OpLibrary &ops) {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  ops.add("Sum", reduction(Reducer::Sum));
  ops.add("Prod", reduction(Reducer::Product));
  ops.add("Max Any", reduction(Reducer::Max));
  ops.add("Min All", reduction(Reducer::Min));
  ops.add("Mean", mean);
  ops.add("EuclideanNorm", [](OpKernelContext &op) {
    Reduced shapes(op);
    op.setOutput(op.machine.compute(
        op.outputType(), [](S x) { return sqrt(isFloat(x.dtype()) ? x : x.to(DType::F64)); },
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
  ops.add("Cumsum", scan<Reducer::Sum>);
  ops.add("Cumprod", scan<Reducer::Product>);
}

} // namespace tftidy::backend
