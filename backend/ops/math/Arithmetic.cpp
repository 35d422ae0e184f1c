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
  if (!isInteger(x.dtype()))
    return pow(x, y);
  S result = x.constant(1);
  for (unsigned bit = 0; bit < 8 * widthOf(x.dtype()); ++bit, x = x * x)
    result = select(((y >> bit) & 1) != 0, result * x, result);
  return result;
}

S clip(S x, S low, S high) {
  if (isComplex(x.dtype()))
    return S::complex(clip(x.real(), low.real(), high.real()),
                      clip(x.imaginary(), low.imaginary(), high.imaginary()));
  return max(min(x, high), low);
}

S shiftAmount(S y) { return min(max(y, 0), (8 * widthOf(y.dtype())) - 1); }

/// The bits of a float's significand, without the leading one.
int fractionBitsOf(DType dtype) {
  if (widthOf(dtype) == 2)
    return dtype == DType::F16 ? 10 : 7;
  return dtype == DType::F32 ? 23 : 52;
}

void cast(OpKernelContext &op) {
  if (op.node.outputs.front().isRef())
    return op.setOutput(op.rawInput(0));
  const Tensor &input = op.input(0);
  DType dtype = op.outputType();
  require(dtype == input.dtype() || (widthOf(dtype) != 0 && widthOf(input.dtype()) != 0),
          "{0} cannot be cast to {1}", input.dtype(), dtype);
  if (!op.flag("Truncate") || !isFloat(dtype) || !isFloat(input.dtype()) ||
      widthOf(dtype) >= widthOf(input.dtype()))
    return op.setOutput(op.machine.cast(input, dtype));
  int dropped = fractionBitsOf(input.dtype()) - fractionBitsOf(dtype);
  op.setOutput(op.machine.compute(
      dtype,
      [](S x, S mask) {
        return select(isNan(x), x, (x.bitsAs(mask.dtype()) & mask).bitsAs(x.dtype()));
      },
      {input, StridedView::bits(unsignedOfWidth(widthOf(input.dtype())), UINT64_MAX << dropped)}));
}

S countOnes(S x) {
  x = x.to(unsignedOfWidth(widthOf(x.dtype())));
  S count = x & 1;
  for (unsigned bit = 1; bit < 8 * widthOf(x.dtype()); ++bit)
    count = count + ((x >> bit) & 1);
  return count;
}

/// Floats of one sign are in the order of their bits.
S nextAfter(S from, S toward) {
  S bits = from.bitsAs(unsignedOfWidth(widthOf(from.dtype())));
  S least = bits.constant(1).bitsAs(from.dtype());
  S next = select((toward > from) ^ (from < 0), bits + 1, bits - 1).bitsAs(from.dtype());
  next = select(from == 0, select(toward > 0, least, -least), next);
  return select(isNan(from) | isNan(toward), from + toward, select(from == toward, toward, next));
}

void crossProduct(OpKernelContext &op) {
  StridedView a = op.input(0);
  StridedView b = op.input(1);
  requireShape(op.input(1), a.sizes, "the second vectors");
  require(op.input(0).size(-1) == 3, "the vectors must have 3 elements");
  StridedView result = op.allocateOutput(0, a.sizes);
  for (int k = 0; k < 3; ++k)
    op.machine.map([](S a1, S b2, S a2, S b1) { return (a1 * b2) - (a2 * b1); },
                   {a.select(-1, (k + 1) % 3), b.select(-1, (k + 2) % 3), a.select(-1, (k + 2) % 3),
                    b.select(-1, (k + 1) % 3)},
                   result.select(-1, k));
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
  add("ClipByValue", [](S x, S low, S high) { return clip(x, low, high); });
  add("SquaredDifference", [](S x, S y) { return (x - y) * conj(x - y); });

  add("Neg", [](S x) { return -x; });
  add("Abs ComplexAbs", [](S x) { return abs(x); });
  add("Sign", [](S x) { return sign(x); });
  add("Square", [](S x) { return x * x; });
  add("Inv Reciprocal", [](S x) { return 1 / x; });
  add("InvGrad ReciprocalGrad", [](S y, S grad) { return -grad * conj(y) * conj(y); });
  add("Floor", [](S x) { return floor(x); });
  add("Ceil", [](S x) { return ceil(x); });
  add("Rint Round", [](S x) { return rint(x); });

  add("BitwiseAnd", [](S x, S y) { return x & y; });
  add("BitwiseOr", [](S x, S y) { return x | y; });
  add("BitwiseXor", [](S x, S y) { return x ^ y; });
  add("Invert", [](S x) { return ~x; });
  add("LeftShift", [](S x, S y) { return x << shiftAmount(y); });
  add("RightShift", [](S x, S y) { return x >> shiftAmount(y); });
  add("PopulationCount", [](S x) { return countOnes(x); });
  add("NextAfter", [](S from, S toward) { return nextAfter(from, toward); });
  ops.add("Cross", crossProduct);

  add("Complex", [](S real, S imaginary) { return S::complex(real, imaginary); });
  add("Real", [](S z) { return z.real(); });
  add("Imag", [](S z) { return z.imaginary(); });
  add("Conj", [](S z) { return conj(z); });
  add("Angle", [](S z) { return atan2(z.imaginary(), z.real()); });
}

} // namespace tftidy::backend
