// A random number is a function of a key and of its place, so any device gives the same ones.
#include "backend/executor/Executor.h"
#include "backend/ops/Operands.h"

#include <numbers>
#include <numeric>

namespace tftidy::backend {
namespace {

using S = Scalar;

/// 32 random bits. Each round is a bijection that spreads every bit over all others.
S scramble(S place, S key) {
  auto round = [](S x) {
    x = (x ^ (x >> 16)) * 0x7feb352d;
    x = (x ^ (x >> 15)) * 0x846ca68b;
    return x ^ (x >> 16);
  };
  return round(round(place.to(DType::U32) ^ key.to(DType::U32)) + (key >> 32).to(DType::U32));
}

/// In [0, 1), in steps of `1 / steps`, which must be at most 2 to the 24.
S uniform(S bits, S steps) {
  return floor((bits >> 8).to(DType::I32).to(DType::F32) * 0x1p-24 * steps) / steps;
}

/// Inverts the distribution function by Newton's method, which approaches the root from zero.
S truncatedNormal(S bits) {
  constexpr double massWithinTwo = 0.9544997;
  constexpr double halfRootPi = 0.5 / std::numbers::inv_sqrtpi;
  S target = (2 * uniform(bits, 0x1p24) - 1) * massWithinTwo;
  S z = target * halfRootPi;
  S x = z * (1 + z * z * (1.0 / 3 + z * z * (7.0 / 30 + z * z * (127.0 / 630))));
  for (int step = 0; step < 2; ++step)
    x = x - (erf(x) - target) * halfRootPi * exp(x * x);
  return x * std::numbers::sqrt2;
}

S normal(S first, S second) {
  return sqrt(-2 * log(1 - uniform(first, 0x1p24))) *
         cos(2 * std::numbers::pi * uniform(second, 0x1p24));
}

/// `formula` takes the place, the key and then `parameters`.
Tensor draw(OpKernelContext &op, DType dtype, const Shape &shape, Formula formula,
            llvm::ArrayRef<StridedView> parameters = {}) {
  llvm::SmallVector<StridedView, 4> inputs = {StridedView::positions(shape),
                                              StridedView::bits(DType::U64, op.seed())};
  llvm::append_range(inputs, parameters);
  Tensor result = op.allocate(dtype, shape);
  op.machine.map(formula, inputs, {result});
  return result;
}

OpFunction distribution(Formula formula) {
  return [formula](OpKernelContext &op) {
    op.setOutput(draw(op, op.outputType(), op.intsInput(0), formula));
  };
}

S wideBits(S place, S key) {
  return (scramble(place, key).to(DType::U64) << 32) | scramble(place, ~key).to(DType::U64);
}

void randomUniform(OpKernelContext &op) {
  // With finer steps than the dtype has, a number could round up to 1.
  DType dtype = op.outputType();
  double steps = widthOf(dtype) == 2 ? 0x1p7 : 0x1p24;
  op.setOutput(draw(
      op, dtype, op.intsInput(0),
      [](S place, S key, S steps) { return uniform(scramble(place, key), steps); },
      StridedView::number(DType::F32, steps)));
}

void randomInteger(OpKernelContext &op) {
  int last = op.inputCount() - 1;
  require(op.intInput(last - 1) < op.intInput(last) || op.intsInput(0).count() == 0,
          "its range is empty");
  op.setOutput(draw(op, op.outputType(), op.intsInput(0),
                    [](S place, S key, S low, S high) {
                      S width = high.to(DType::U64) - low.to(DType::U64);
                      return low + (wideBits(place, key) % width).to(low.dtype());
                    },
                    {op.input(last - 1).reshaped({}), op.input(last).reshaped({})}));
}

void shuffle(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  if (input.rank() == 0)
    return op.setOutput(input);
  std::vector<std::int64_t> order(input.size(0));
  std::iota(order.begin(), order.end(), 0);
  std::uint64_t key = op.seed();
  for (std::size_t k = 1; k < order.size(); ++k)
    std::swap(order[k], order[mixIn(key, k) % (k + 1)]);
  op.setOutput(gatherRows(op.machine, asMatrix(input, 1), Tensor::ofInts(DType::I64, order))
                   .reshaped(input.shape()));
}

/// The class whose logit is largest once Gumbel noise is added.
void multinomial(OpKernelContext &op) {
  const Tensor &logits = op.input(0);
  requireRank(logits, 2, "the logits");
  Shape shape = {logits.size(0), op.intInput(1), logits.size(1)};
  Tensor noisy = draw(
      op, DType::F32, shape,
      [](S place, S key, S logit) {
        S noise = uniform(scramble(place, key), 0x1p23) + 0x1p-24;
        return logit.to(DType::F32) - log(-log(noise));
      },
      StridedView(logits).withAxis(1));
  Tensor best =
      op.machine.reduce(DType::F32, shape.with(2, 1), Reducer::Max, Formula::identity(), {noisy});
  op.setOutput(op.machine
                   .reduce(op.outputType(), best.shape(), Reducer::Max,
                           [](S x, S top, S place) { return select(x == top, place, 0); },
                           {noisy, best, StridedView::coordinates(shape, 2)})
                   .reshaped(shape.before(2)));
}

} // namespace

void addRandomOps(OpLibrary &ops) {
  ops.add("RandomUniform", randomUniform);
  ops.add("RandomUniformInt", randomInteger);
  ops.add("RandomStandardNormal", distribution([](S place, S key) {
            return normal(scramble(place, key), scramble(place, ~key));
          }));
  ops.add("TruncatedNormal",
          distribution([](S place, S key) { return truncatedNormal(scramble(place, key)); }));
  ops.add("RandomShuffle", shuffle);
  ops.add("Multinomial", multinomial);
}

} // namespace tftidy::backend
