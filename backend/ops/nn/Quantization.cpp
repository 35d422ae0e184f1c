// Ops that round floats as a quantised model would, for training that allows for it.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

/// The shape that lays one range, or one for each channel of `axis`, over `input`.
Shape shapeOfRanges(const OpKernelContext &op, const Tensor &input) {
  std::int64_t axis = op.has("axis") ? op.intAttribute("axis") : -1;
  if (axis == -1)
    return {};
  requireIndex(axis, input.rank());
  return Shape(input.rank(), 1).with(axis, input.size(axis));
}

void quantizeAndDequantizeGradient(OpKernelContext &op) {
  requireShape(op.input(0), op.input(1).shape(), "the gradient");
  Shape ranges = shapeOfRanges(op, op.input(1));
  StridedView operands[] = {op.input(0), op.input(1), op.input(2).reshaped(ranges),
                            op.input(3).reshaped(ranges)};
  DType dtype = op.outputType();
  op.setOutput(op.machine.compute(
      dtype, [](S grad, S x, S low, S high) { return select((x >= low) & (x <= high), grad, 0); },
      operands));
  // TensorFlow's kernel gives the range no gradient.
  for (int index : {1, 2})
    op.setOutput(index, op.machine.filled(dtype, op.input(index + 1).shape(), 0));
}

void quantizeAndDequantize(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  Shape ranges = shapeOfRanges(op, input);
  std::int64_t bits = op.inputCount() > 3 ? op.intInput(3) : op.intAttribute("num_bits");
  require(bits > 0 && bits < 62, "it cannot round to {0} bits", bits);
  bool isSigned = op.flag("signed_input");
  std::int64_t lowest = isSigned ? -(std::int64_t{1} << (bits - 1)) + op.flag("narrow_range") : 0;
  std::int64_t highest = (std::int64_t{1} << (isSigned ? bits - 1 : bits)) - 1;
  auto bound = [&](int index, Reducer reducer) {
    return op.flag("range_given")
               ? op.input(index).reshaped(ranges)
               : op.machine.reduce(input.dtype(), ranges, reducer, Formula::identity(), {input});
  };
  DType wide = computeTypeOf(input.dtype());
  op.setOutput(op.machine.compute(
      input.dtype(),
      [](S x, S low, S high, S lowest, S highest, S clamps, S roundsUp) {
        // The side that needs the smaller scale decides, and the other is stretched to match.
        S largest = x.constant(std::numeric_limits<float>::max());
        S fromLow = select(lowest * low > 0, lowest / low, largest);
        S fromHigh = select(highest * high > 0, highest / high, largest);
        S scale = min(fromLow, fromHigh);
        S step = select(fromLow < fromHigh, low / lowest, high / highest);
        S scaled = select(clamps, min(max(x, lowest * step), highest * step), x) * scale;
        return select(roundsUp, floor(scaled + 0.5), rint(scaled)) * step;
      },
      {input, bound(1, Reducer::Min), bound(2, Reducer::Max), StridedView::number(wide, lowest),
       StridedView::number(wide, highest), StridedView::number(DType::Bool, op.flag("range_given")),
       StridedView::number(DType::Bool, op.stringAttribute("round_mode") == "HALF_UP")}));
}

/// The range, moved so that zero is one of its steps.
struct Nudged {
  Nudged(S given, S givenHigh, S lowest, S highest)
      : step((givenHigh - given) / (highest - lowest)) {
    S zero = floor(min(max(lowest - given / step, lowest), highest) + 0.5);
    low = (lowest - zero) * step;
    high = (highest - zero) * step;
  }

  S step;
  S low;
  S high;
};

/// The first `own` inputs, the two ends of the range, and its first and last step.
llvm::SmallVector<StridedView, 6> operandsOf(const OpKernelContext &op, int own) {
  std::int64_t bits = op.intAttribute("num_bits");
  require(bits >= 2 && bits <= 16, "it cannot round to {0} bits", bits);
  llvm::SmallVector<StridedView, 6> operands;
  for (const Tensor &input : op.inputs(0, op.has("min") ? own : own + 2))
    operands.emplace_back(input);
  if (op.has("min"))
    for (const char *key : {"min", "max"})
      operands.push_back(StridedView::number(DType::F32, op.floatAttribute(key)));
  operands.push_back(StridedView::number(DType::F32, op.flag("narrow_range")));
  operands.push_back(StridedView::number(DType::F32, (1 << bits) - 1));
  return operands;
}

void fakeQuant(OpKernelContext &op) {
  op.setOutput(op.machine.compute(
      DType::F32,
      [](S x, S low, S high, S lowest, S highest) {
        Nudged range(low, high, lowest, highest);
        S steps = floor((min(max(x, range.low), range.high) - range.low) * (1 / range.step) + 0.5);
        return select((low == 0) & (high == 0), 0, steps * range.step + range.low);
      },
      operandsOf(op, 1)));
}

/// The part of the gradient whose inputs are below (-1), within (0) or above (1) the range.
template <int InsertionPoint>
constexpr auto gradientPart = [](S grad, S x, S low, S high, S lowest, S highest) {
  Nudged range(low, high, lowest, highest);
  S side = (x > range.high).to(DType::I32) - (x < range.low).to(DType::I32);
  return select(select((low == 0) & (high == 0), 0, side) == InsertionPoint, grad, 0);
};

void fakeQuantGradient(OpKernelContext &op) {
  llvm::SmallVector<StridedView, 6> operands = operandsOf(op, 2);
  op.setOutput(op.machine.compute(DType::F32, gradientPart<0>, operands));
  if (op.outputCount() == 1)
    return;
  const Shape &shape = op.input(2).shape();
  op.setOutput(1, op.machine.reduce(DType::F32, shape, Reducer::Sum, gradientPart<-1>, operands));
  op.setOutput(2, op.machine.reduce(DType::F32, shape, Reducer::Sum, gradientPart<1>, operands));
}

} // namespace

void addQuantizationOps(OpLibrary &ops) {
  ops.add("QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4",
          quantizeAndDequantize);
  ops.add("QuantizeAndDequantizeV4Grad", quantizeAndDequantizeGradient);
  for (llvm::StringRef form : {"Args", "Vars", "VarsPerChannel"}) {
    ops.add(formatMessage("FakeQuantWithMinMax{0}", form), fakeQuant);
    ops.add(formatMessage("FakeQuantWithMinMax{0}Gradient", form), fakeQuantGradient);
  }
}

} // namespace tftidy::backend
