// The binomial distribution, and the normal one between any two bounds. They take the generator's
// words in the order that TensorFlow's CPU kernels do, so the stateless ops give its numbers.

#include "backend/ops/Operands.h"
#include "backend/ops/math/Philox.h"

#include <cmath>
#include <numbers>

namespace tftidy::backend {
namespace {

/// Rounds to the precision of a dtype, in which TensorFlow does its sums.
struct Rounding {
  double operator()(double x) const { return decodeNumber(dtype, encodeNumber(dtype, x)); }
  DType dtype;
};

/// The last `count` inputs, broadcast against each other.
struct Parameters {
  Parameters(const OpKernelContext &op, int count) {
    std::vector<Tensor> inputs = op.inputs(op.inputCount() - count);
    for (const Tensor &input : inputs)
      shape = broadcastShapes(shape, input.shape());
    for (const Tensor &input : inputs)
      columns.push_back(op.machine.copyOf(StridedView(input).broadcastTo(shape)).numbers());
  }

  void requireAtEndOf(const Shape &whole) const {
    require(whole.rank() >= shape.rank() && whole.from(whole.rank() - shape.rank()) == shape,
            "the shape {0} must end in that of the parameters, {1}", whole, shape);
  }

  Shape shape;
  std::vector<std::vector<double>> columns;
};

/// Counts the successes that fit in the trials, from the geometric gaps between them.
double countSuccesses(PhiloxStream random, double trials, double chance) {
  Pairs uniforms;
  double used = 0;
  for (std::int64_t successes = 0;; ++successes) {
    used += std::ceil(std::log(uniforms.nextUniform(random)) / std::log1p(-chance));
    if (std::isnan(used) || used > trials)
      return static_cast<double>(successes);
  }
}

/// What Stirling's formula leaves out of log(k!).
double stirlingError(double k) {
  if (k <= 9) {
    double next = std::floor(k) + 1;
    return std::lgamma(next) - ((next - 0.5) * std::log(next)) + next -
           (std::log(2 * std::numbers::pi) / 2);
  }
  double next = k + 1;
  return (1 / (12 * next)) - (1 / (360 * std::pow(next, 3))) + (1 / (1260 * std::pow(next, 5)));
}

/// By Hörmann's transformed rejection with squeeze (1993), for a mean of 10 or more.
double drawManySuccesses(PhiloxStream random, double trials, double chance) {
  if (std::isinf(trials))
    return trials;
  double deviation = std::sqrt(trials * chance * (1 - chance));
  double b = 1.15 + (2.53 * deviation);
  double a = -0.0873 + (0.0248 * b) + (0.01 * chance);
  double odds = chance / (1 - chance);
  double mode = std::floor((trials + 1) * chance);
  auto logChanceAgainstMode = [&](double k) {
    double failures = trials - k + 1;
    double usualFailures = trials - mode + 1;
    return ((mode + 0.5) * std::log((mode + 1) / (odds * usualFailures))) +
           ((trials + 1) * std::log(usualFailures / failures)) +
           ((k + 0.5) * std::log(odds * failures / (k + 1))) + stirlingError(mode) +
           stirlingError(trials - mode) - stirlingError(k) - stirlingError(trials - k);
  };
  Pairs uniforms;
  while (true) {
    double u = uniforms.nextUniform(random) - 0.5;
    double v = uniforms.nextUniform(random);
    double margin = 0.5 - std::abs(u);
    double k = std::floor((((2 * a / margin) + b) * u) + (trials * chance) + 0.5);
    if (margin >= 0.07 && v <= 0.92 - (4.2 / b))
      return k;
    double height = v * (2.83 + (5.1 / b)) * deviation / ((a / (margin * margin)) + b);
    if (k >= 0 && k <= trials && std::log(height) <= logChanceAgainstMode(k))
      return k;
  }
}

/// Each result has its own stretch of the counter, whose length depends on the method.
double drawBinomial(Philox generator, std::uint64_t turn, double trials, double chance,
                    Rounding round) {
  if (trials <= 0 || chance <= 0)
    return 0;
  if (chance >= 1)
    return trials;
  if (std::isnan(chance) || std::isnan(trials))
    return std::numeric_limits<double>::quiet_NaN();
  double rarer = std::min(chance, round(1 - chance));
  double count = round(trials * rarer) >= 10
                     ? drawManySuccesses(PhiloxStream(generator.skipped(turn * 256)), trials, rarer)
                     : countSuccesses(PhiloxStream(generator.skipped(turn * 42)), trials, rarer);
  return chance > 0.5 ? trials - count : count;
}

void binomial(OpKernelContext &op) {
  Parameters given(op, 2);
  Tensor result = op.allocateOutput(0, op.intsInput(0));
  given.requireAtEndOf(result.shape());
  Philox generator = Philox::of(op);
  std::vector<double> numbers(result.count());
  std::size_t kinds = given.shape.count();
  for (auto [index, number] : llvm::enumerate(numbers)) {
    std::size_t which = index % kinds;
    number = drawBinomial(generator, (which * (numbers.size() / kinds)) + (index / kinds),
                          given.columns[0][which], given.columns[1][which], {op.input(2).dtype()});
  }
  result.setNumbers(numbers);
}

/// Standard normal numbers between two bounds. What is left of the last block is not used again.
class BoundedNormal {
public:
  BoundedNormal(PhiloxStream &random, Rounding round, double low, double high)
      : random(random), round(round), low(low), high(high),
        root(round(std::sqrt(round(round(low * low) + 4)))) {
    constexpr double wide = 1.3;
    double widestUniform = round(2 * std::exp(0.5 + (low * (low - root) / 4)) / (low + root));
    if ((low < -round(wide) && high >= 0) || (high > round(wide) && low <= 0))
      propose = &BoundedNormal::proposeNormal;
    else if (round(high - low) < widestUniform)
      propose = &BoundedNormal::proposeUniform;
  }

  double next() {
    constexpr int mostBlocks = 1000;
    for (int blocks = 0; accepted.empty(); ++blocks) {
      require(blocks < mostBlocks, "no number was found between its bounds");
      (this->*propose)();
    }
    double first = accepted.front();
    accepted.erase(accepted.begin());
    return first;
  }

private:
  using Block = llvm::SmallVector<double, 4>;

  Block uniforms() {
    Block block(round.dtype == DType::F64 ? 2 : 4);
    for (double &number : block)
      if (round.dtype == DType::F16)
        number = (random.next() & 0x3FF) * 0x1p-10;
      else
        number = round.dtype == DType::F64 ? random.nextDouble() : random.nextFloat();
    return block;
  }

  void proposeNormal() {
    Block block;
    if (round.dtype == DType::F64)
      llvm::append_range(block, random.nextNormalDoubles());
    else
      for (int pair = 0; pair < 2; ++pair)
        llvm::append_range(block, random.nextNormalFloats());
    for (double z : llvm::map_range(block, round))
      if (z >= low && z <= high)
        accepted.push_back(z);
  }

  void proposeUniform() {
    Block places = uniforms();
    double peak = low < 0 ? 0 : round(low * low);
    for (auto [place, height] : llvm::zip(places, uniforms()))
      if (double z = round(round(place * round(high - low)) + low);
          height <= round(std::exp(round(peak - round(z * z)) / 2)))
        accepted.push_back(z);
  }

  /// With the rate that Robert (1995) found best.
  void proposeExponential() {
    double rate = round(low + root) / 2;
    Block block = uniforms();
    for (std::size_t k = 0; k < block.size(); k += 2) {
      double z = round(round(-round(std::log(block[k])) / rate) + low);
      double gap = round(low < rate ? rate - z : low - rate);
      if (block[k + 1] <= round(std::exp(-round(gap * gap) / 2)) && z < high)
        accepted.push_back(z);
    }
  }

  PhiloxStream &random;
  Rounding round;
  double low;
  double high;
  double root;
  void (BoundedNormal::*propose)() = &BoundedNormal::proposeExponential;
  Block accepted;
};

/// One stream serves all results. TensorFlow starts a new one for each thread that it uses.
void boundedNormal(OpKernelContext &op) {
  Parameters given(op, 4);
  Tensor result = op.allocateOutput(0, op.intsInput(0));
  std::size_t kinds = given.shape.count();
  // The parameters of the stateful op go along the first axis, and not the last ones.
  bool areFirst = op.node.op->isStateful;
  if (areFirst)
    require(result.rank() > 0 && given.shape.rank() <= 1 &&
                (kinds == 1 || std::cmp_equal(kinds, result.size(0))),
            "parameters of the shape {0} do not suit {1}", given.shape, result);
  else
    given.requireAtEndOf(result.shape());

  Rounding round{result.dtype()};
  PhiloxStream random(Philox::of(op));
  std::vector<double> numbers(result.count());
  for (std::size_t which = 0; which < kinds && !numbers.empty(); ++which) {
    double mean = given.columns[0][which];
    double deviation = given.columns[1][which];
    double near = given.columns[2][which];
    double far = given.columns[3][which];
    require(deviation > 0 && near < far && (std::isfinite(near) || std::isfinite(far)),
            "it needs a positive deviation, and bounds in order of which one is finite");
    // A tail on the left is drawn as its mirror image.
    if (std::isinf(near) || far < mean) {
      std::swap(near, far);
      deviation = -deviation;
    }
    BoundedNormal normal(random, round, round(round(near - mean) / deviation),
                         round(round(far - mean) / deviation));
    for (std::size_t k = 0, each = numbers.size() / kinds; k < each; ++k)
      numbers[areFirst ? (which * each) + k : (k * kinds) + which] =
          round(normal.next() * deviation) + mean;
  }
  result.setNumbers(numbers);
}

} // namespace

void addBoundedSamplingOps(OpLibrary &ops) {
  ops.add("StatelessRandomBinomial", binomial);
  ops.add("ParameterizedTruncatedNormal StatelessParameterizedTruncatedNormal", boundedNormal);
}

} // namespace tftidy::backend
