#include "backend/ops/Operands.h"
#include "backend/ops/host/Variants.h"

namespace tftidy::backend {
namespace {

using S = Scalar;

Tensor sum(OpKernelContext &op, const Tensor &a, const Tensor &b) {
  if (a.dtype() == DType::Variant)
    return addVariants(op, a, b);
  if (a.dtype() != DType::String)
    return op.machine.compute(a.dtype(), [](S x, S y) { return x + y; }, {a, b});
  Shape shape = broadcastShapes(a.shape(), b.shape());
  Tensor joined = op.machine.copyOf(StridedView(a).broadcastTo(shape));
  Tensor tails = op.machine.copyOf(StridedView(b).broadcastTo(shape));
  for (auto [text, tail] : llvm::zip(joined.strings(), tails.strings()))
    text += tail;
  return joined;
}

void addN(OpKernelContext &op) {
  Tensor total = op.input(0);
  for (const Tensor &term : op.inputs(1)) {
    requireShape(term, total.shape(), "each term");
    total = sum(op, total, term);
  }
  op.setOutput(total);
}

/// An integer divisor of zero is an error.
OpFunction division(Formula formula) {
  return [divide = elementwise(formula)](OpKernelContext &op) {
    const Tensor &divisor = op.input(1);
    if (isInteger(divisor.dtype()) && op.input(0).count() > 0)
      require(!llvm::is_contained(divisor.ints(), 0), "it divides an integer by zero");
    divide(op);
  };
}

S signsDiffer(S remainder, S divisor) {
  return (remainder != 0) & ((remainder < 0) ^ (divisor < 0));
}

S floorDivide(S x, S y) {
  return isFloat(x.dtype()) ? floor(x / y) : x / y - signsDiffer(x % y, y).to(x.dtype());
}

S power(S x, S y) {
  if (isFloat(x.dtype()))
    return pow(x, y);
  S result = x.constant(1);
  for (unsigned bit = 0; bit < 8 * widthOf(x.dtype()); ++bit, x = x * x)
    result = select(((y >> bit) & 1) != 0, result * x, result);
  return result;
}

S shiftAmount(S y) { return min(max(y, 0), (8 * widthOf(y.dtype())) - 1); }

void cast(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  DType dtype = op.outputType();
  if (op.flag("Truncate") && isFloat(dtype) && isFloat(input.dtype()) &&
      widthOf(dtype) < widthOf(input.dtype()))
    unsupported("it truncates where it would round");
  op.setOutput(op.node.outputs.front().isRef() ? op.rawInput(0) : op.machine.cast(input, dtype));
}

} // namespace

void addArithmeticOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef names, Formula formula) { ops.add(names, elementwise(formula)); };

  ops.add("Cast", cast);
  ops.add("Add AddV2",
          [](OpKernelContext &op) { op.setOutput(sum(op, op.input(0), op.input(1))); });
  ops.add("AddN AccumulateNV2", addN);
  add("Sub", [](S x, S y) { return x - y; });
  add("Mul", [](S x, S y) { return x * y; });
  add("MulNoNan", [](S x, S y) { return select(y == 0, 0, x * y); });
  ops.add("Div RealDiv", division([](S x, S y) { return x / y; }));
  ops.add("TruncateDiv", division([](S x, S y) {
            S ratio = x / y;
            return select(ratio < 0, ceil(ratio), floor(ratio));
          }));
  ops.add("FloorDiv", division([](S x, S y) { return floorDivide(x, y); }));
  ops.add("Mod TruncateMod", division([](S x, S y) { return x % y; }));
  ops.add("FloorMod", division([](S x, S y) {
            S remainder = x % y;
            return select(signsDiffer(remainder, y), remainder + y, remainder);
          }));
  add("DivNoNan", [](S x, S y) { return select(y == 0, 0, x / y); });
  add("Xdivy", [](S x, S y) { return select(x == 0, 0, x / y); });
  ops.add("Pow", [raise = elementwise([](S x, S y) { return power(x, y); })](OpKernelContext &op) {
    if (isInteger(op.input(1).dtype()))
      require(!anyOf(
                  op.machine, [](S y) { return y < 0; }, op.input(1)),
              "it raises an integer to a negative power");
    raise(op);
  });
  add("Maximum", [](S x, S y) { return max(x, y); });
  add("Minimum", [](S x, S y) { return min(x, y); });
  add("ClipByValue", [](S x, S low, S high) { return max(min(x, high), low); });
  add("SquaredDifference", [](S x, S y) { return (x - y) * (x - y); });

  add("Neg", [](S x) { return -x; });
  add("Abs", [](S x) { return abs(x); });
  add("Sign", [](S x) { return sign(x); });
  add("Square", [](S x) { return x * x; });
  add("Inv Reciprocal", [](S x) { return 1 / x; });
  add("InvGrad ReciprocalGrad", [](S y, S grad) { return -grad * y * y; });
  add("Floor", [](S x) { return floor(x); });
  add("Ceil", [](S x) { return ceil(x); });
  add("Rint Round", [](S x) { return rint(x); });

  add("BitwiseAnd", [](S x, S y) { return x & y; });
  add("BitwiseOr", [](S x, S y) { return x | y; });
  add("BitwiseXor", [](S x, S y) { return x ^ y; });
  add("Invert", [](S x) { return ~x; });
  add("LeftShift", [](S x, S y) { return x << shiftAmount(y); });
  add("RightShift", [](S x, S y) { return x >> shiftAmount(y); });
}

} // namespace tftidy::backend
