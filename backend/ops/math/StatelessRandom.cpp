// A stateless op gives the numbers that TensorFlow's CPU kernel gives for the same seed.

#include "backend/ops/Operands.h"
#include "backend/ops/math/Philox.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace tftidy::backend {
namespace {

using S = Scalar;

/// The random bits for each of `count` numbers of the op's dtype: 64 for a wide one, else 32.
Tensor bitsFor(OpKernelContext &op, std::int64_t count) {
  bool isWide = widthOf(op.outputType()) == 8;
  std::int64_t perBlock = isWide ? 2 : 4;
  Tensor words = Philox::of(op).blocks(op.machine, llvm::divideCeilSigned(count, perBlock));
  return words.bitcast(isWide ? DType::U64 : DType::U32, {words.size(0) * perBlock}).rows(0, count);
}

/// `formula` takes the bits and then `parameters`.
void draw(OpKernelContext &op, Formula formula, llvm::ArrayRef<StridedView> parameters = {}) {
  Shape shape = op.intsInput(0);
  llvm::SmallVector<StridedView, 3> inputs = {bitsFor(op, shape.count()).reshaped(shape)};
  llvm::append_range(inputs, parameters);
  op.setOutput(op.machine.compute(op.outputType(), formula, inputs));
}

/// In [0, 1). Of the two words of a double, the first has the high bits.
S uniform(S bits) {
  if (bits.dtype() == DType::U32)
    return (bits & 0x7FFFFF).to(DType::I32).to(DType::F32) * 0x1p-23;
  return (((bits & 0xFFFFF) << 32) | (bits >> 32)).to(DType::I64).to(DType::F64) * 0x1p-52;
}

void uniformFloats(OpKernelContext &op) {
  DType dtype = op.outputType();
  if (widthOf(dtype) != 2)
    return draw(op, [](S bits) { return uniform(bits); });
  draw(
      op, [](S bits, S steps) { return (bits % steps).to(DType::F32) / steps.to(DType::F32); },
      StridedView::bits(DType::U32, dtype == DType::F16 ? 1 << 10 : 1 << 7));
}

void uniformIntegers(OpKernelContext &op) {
  const Tensor &low = scalarInput(op, op.inputCount() - 2);
  const Tensor &high = scalarInput(op, op.inputCount() - 1);
  require(low.onlyInt() < high.onlyInt() || op.intsInput(0).count() == 0, "its range is empty");
  draw(op,
       [](S bits, S first, S end) {
         return first + (bits % (end - first).to(bits.dtype())).to(first.dtype());
       },
       {low, high});
}

/// By Box-Muller, which makes two from two.
void normal(OpKernelContext &op) {
  Shape shape = op.intsInput(0);
  Shape pairs = {llvm::divideCeilSigned(shape.count(), 2), 2};
  StridedView bits = bitsFor(op, pairs.count()).reshaped(pairs);
  Tensor numbers = op.allocate(op.outputType(), pairs);
  op.machine.map(
      [](S first, S second) {
        S radius = sqrt(-2 * log(max(uniform(first), leastUniform)));
        S angle = 2 * std::numbers::pi * uniform(second);
        return std::array{sin(angle) * radius, cos(angle) * radius};
      },
      {bits.select(1, 0), bits.select(1, 1)},
      {StridedView(numbers).select(1, 0), StridedView(numbers).select(1, 1)});
  op.setOutput(numbers.reshaped({pairs.count()}).rows(0, shape.count()).reshaped(shape));
}

void shuffle(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  PhiloxStream random(Philox::of(op));
  if (input.count() <= 1 || input.size(0) <= 1)
    return op.setOutput(input);
  std::vector<std::int64_t> order(input.size(0));
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = 0; k + 1 < order.size(); ++k)
    std::swap(order[k], order[k + (random.next() % (order.size() - k))]);
  op.setOutput(gatherRows(op.machine, asMatrix(input, 1), Tensor::ofInts(DType::I64, order))
                   .reshaped(input.shape()));
}

void multinomial(OpKernelContext &op) {
  const Tensor &logits = op.input(0);
  requireRank(logits, 2, "the logits");
  require(logits.size(1) > 0, "there are no classes");
  Shape shape = {logits.size(0), scalarInput(op, 1).onlyInt()};
  std::vector<double> classes(op.allocate(DType::F64, shape).count());
  PhiloxStream random(Philox::of(op));
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    std::vector<double> totals = logits.row(row).numbers();
    double top = -std::numeric_limits<double>::max();
    for (double logit : totals)
      top = std::isfinite(logit) ? std::max(top, logit) : top;
    double total = 0;
    for (double &entry : totals)
      entry = total += std::isfinite(entry) ? std::exp(entry - top) : 0;
    for (double &drawn : llvm::MutableArrayRef(classes).slice(row * shape[1], shape[1]))
      drawn = llvm::upper_bound(totals, random.nextDouble() * total) - totals.begin();
  }
  op.allocateOutput(0, shape).setNumbers(classes);
}

/// The state of a generator is a counter and a key. Only the counter moves.
void readAndSkip(OpKernelContext &op) {
  Variable &state = op.variable(0);
  std::vector<std::int64_t> words = state.read().ints();
  require(words.size() >= 3, "the state of a generator has three numbers");
  if (op.outputCount() > 0)
    op.setOutput(Tensor::ofInts(DType::I64, llvm::ArrayRef(words).take_front(3)));
  constexpr std::uint64_t blocksForEach = 256;
  Philox later =
      Philox{0, static_cast<std::uint64_t>(words[0]), static_cast<std::uint64_t>(words[1])}.skipped(
          op.intInput(2) * blocksForEach);
  words[0] = static_cast<std::int64_t>(later.low);
  words[1] = static_cast<std::int64_t>(later.high);
  state.assign(op.machine, Tensor::ofInts(DType::I64, words), false);
}

void setAlgorithm(OpKernelContext &op) {
  constexpr std::int64_t philox = 1;
  op.setOutput(op.outputCount() - 1, Tensor::ofInt(DType::I32, philox));
}

void keyAndCounter(OpKernelContext &op) {
  Philox generator = Philox::of(op);
  auto signedWord = [](std::uint64_t word) { return static_cast<std::int64_t>(word); };
  op.setOutput(0, Tensor::ofInts(DType::U64, {signedWord(generator.key)}));
  op.setOutput(1,
               Tensor::ofInts(DType::U64, {signedWord(generator.low), signedWord(generator.high)}));
  if (op.outputCount() > 2)
    setAlgorithm(op);
}

} // namespace

void addStatelessRandomOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef name, const OpFunction &run) {
    ops.add(formatMessage("StatelessRandom{0} StatelessRandom{0}V2", name), run);
  };
  add("Uniform", uniformFloats);
  add("UniformInt", uniformIntegers);
  add("UniformFullInt", [](OpKernelContext &op) { draw(op, Formula::identity()); });
  add("Normal", normal);
  ops.add("StatelessShuffle", shuffle);
  ops.add("StatelessMultinomial", multinomial);
  ops.add("RngReadAndSkip RngSkip", readAndSkip);
  ops.add("StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg", keyAndCounter);
  ops.add("StatelessRandomGetAlg", setAlgorithm);
}

} // namespace tftidy::backend
