// Every function here takes and gives float64. A float32 is widened first and rounded once at the
// end, which leaves it within one unit in the last place, and its denormals nothing special.
#include "backend/gpu/kernels/DeviceMath.h"

#include "backend/lowering/Scalar.h"
#include "backend/lowering/ToLlvm.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace tftidy::backend {
namespace {

using S = Scalar;
using std::numbers::ln2;
using std::numbers::pi;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
/// ln 2 in two parts, the first so short that its product with any exponent is exact.
constexpr double ln2High = 0x1.62e42ffp-1; // NOLINT(modernize-use-std-numbers)
constexpr double ln2Low = -0x1.718432a1b0e26p-35;

S hasSignBit(S x) { return x.bitsAs(DType::I64) < 0; }
/// `y`, negated if `x` has its sign bit.
S timesSignOf(S x, S y) { return select(hasSignBit(x), -y, y); }
S twoToThe(S whole) { return ((whole.to(DType::I64) + 1023) << 52).bitsAs(DType::F64); }

/// The sum of `x^k * coefficient(k)` for `k` below `terms`.
S series(S x, int terms, llvm::function_ref<double(int)> coefficient) {
  S sum = coefficient(terms - 1);
  for (int k = terms - 2; k >= 0; --k)
    sum = sum * x + coefficient(k);
  return sum;
}

double overFactorial(int n) { return n <= 1 ? 1 : overFactorial(n - 1) / n; }
double overOdd(int k) { return 1.0 / ((2 * k) + 1); }

/// e^x as `2^power * (1 + rest)`.
struct Exponential {
  explicit Exponential(S x) {
    x = select(x < -746, -746, select(x > 710, 710, x));
    power = select(isNan(x), 0, rint(x * std::numbers::log2e));
    S r = x - power * ln2High - power * ln2Low;
    rest = r + r * r * series(r, 12, [](int k) { return overFactorial(k + 2); });
  }
  /// In two steps, as the power alone can be out of range.
  S value() const {
    S half = floor(power * 0.5);
    return (1 + rest) * twoToThe(half) * twoToThe(power - half);
  }

  S power;
  S rest;
};

S exponential(S x) { return Exponential(x).value(); }

S exponentialMinusOne(S x) {
  Exponential e(x);
  S scale = twoToThe(e.power);
  return select(x == 0, x, select(abs(e.power) < 56, scale * e.rest + (scale - 1), e.value() - 1));
}

S logarithm(S x) {
  S isDenormal = x < 0x1p-1022;
  S bits = select(isDenormal, x * 0x1p54, x).bitsAs(DType::I64);
  S exponent = (bits - x.constant(std::numbers::sqrt2 / 2).bitsAs(DType::I64)) >> 52;
  S f = (bits - (exponent << 52)).bitsAs(DType::F64) - 1;
  S power = select(isDenormal, exponent - 54, exponent).to(DType::F64);
  // ln(1 + f) is 2 atanh(s), and 2s is f - fs.
  S s = f / (2 + f);
  S tail = s * s * series(s * s, 10, [](int k) { return 2 * overOdd(k + 1); });
  S result = power * ln2High + (f - (s * (f - tail) - power * ln2Low));
  return select(x < 0, notANumber, select(x == 0, -infinity, select(x < infinity, result, x)));
}

S logarithmOfOnePlus(S x) {
  S rounded = 1 + x;
  return select((rounded == 1) | (x == infinity), x, logarithm(rounded) * (x / (rounded - 1)));
}

S hyperbolicTangent(S x) {
  S e = exponentialMinusOne(2 * abs(x));
  return timesSignOf(x, select(abs(x) > 20, 1, e / (e + 2)));
}

/// e^|x| / 2, which is finite a little longer than e^|x| is.
S halfExponential(S x) {
  S root = exponential(abs(x) * 0.5);
  return 0.5 * root * root;
}

S hyperbolicSine(S x) {
  S e = exponentialMinusOne(abs(x));
  return timesSignOf(x, select(abs(x) > 20, halfExponential(x), 0.5 * (e + e / (e + 1))));
}

S hyperbolicCosine(S x) {
  S e = exponential(abs(x));
  return select(abs(x) > 20, halfExponential(x), 0.5 * (e + 1 / e));
}

S areaSine(S x) {
  S a = abs(x);
  S isLarge = a > 0x1p60;
  S result = logarithmOfOnePlus(select(isLarge, a, a + a * a / (1 + sqrt(1 + a * a))));
  return timesSignOf(x, select(isLarge, result + ln2, result));
}

S areaCosine(S x) {
  S t = x - 1;
  S isLarge = x > 0x1p60;
  S result = logarithmOfOnePlus(select(isLarge, x, t + sqrt(t * (t + 2))));
  return select(x < 1, notANumber, select(isLarge, result + ln2, result));
}

S areaTangent(S x) { return timesSignOf(x, 0.5 * logarithmOfOnePlus(2 * abs(x) / (1 - abs(x)))); }

S angle(S y, S x) {
  S small = min(abs(x), abs(y));
  S large = max(abs(x), abs(y));
  S t = select(large == 0, 0, select(small == large, 1, small / large));
  S isTurned = t > std::numbers::sqrt2 - 1;
  t = select(isTurned, (t - 1) / (t + 1), t);
  S result = t * series(-(t * t), 20, overOdd);
  result = select(isTurned, result + (pi / 4), result);
  result = select(abs(y) > abs(x), (pi / 2) - result, result);
  return timesSignOf(y, select(hasSignBit(x), pi - result, result));
}

S otherLeg(S x) { return sqrt((1 - x) * (1 + x)); }

// The rest are exact enough only for arguments and results that are float32.

S power(S x, S y) {
  S isWhole = floor(y) == y;
  S isOdd = isWhole & (floor(y * 0.5) != y * 0.5);
  S size =
      select((y == 0) | (x == 1) | ((x == -1) & isWhole), 1, exponential(y * logarithm(abs(x))));
  return select((x < 0) & (x > -infinity) & ~isWhole, notANumber,
                select(isOdd, timesSignOf(x, size), size));
}

/// Long division, 28 bits at a time, so that each product is exact.
S truncatedRemainder(S x, S y) {
  S rest = abs(x);
  for (int shift = 252; shift >= 0; shift -= 28) {
    S divisor = abs(y) * std::ldexp(1, shift);
    rest = select(rest < divisor, rest, rest - floor(rest / divisor) * divisor);
  }
  return timesSignOf(x, rest);
}

/// |x| as a number of quarter turns, and an angle of at most half of one.
struct Turns {
  explicit Turns(S x) {
    // 2/pi, 26 bits at a time. Each product with a float32 is exact, and so is dropping its whole
    // turns, which leaves the angle right however large x is.
    constexpr double pieces[] = {0x28be60d, 0x2e4e441, 0x14a7f09, 0x357d1f5, 0x0d37703,
                                 0x1b62959, 0x24f10e4, 0x041fe51, 0x18eaf7a};
    S fraction = 0;
    for (auto [k, piece] : llvm::enumerate(pieces)) {
      S product = abs(x) * std::ldexp(piece, -26 * static_cast<int>(k + 1));
      fraction = fraction + (product - 4 * rint(product * 0.25));
      S whole = rint(fraction);
      quarters = quarters + whole;
      fraction = fraction - whole;
    }
    S r = fraction * (pi / 2);
    sine = r * series(-(r * r), 6, [](int k) { return overFactorial((2 * k) + 1); });
    cosine = series(-(r * r), 7, [](int k) { return overFactorial(2 * k); });
  }

  S sineAfter(int moreQuarters) const {
    S quadrant = (quarters + moreQuarters).to(DType::I32);
    S size = select((quadrant & 1) == 0, sine, cosine);
    return select((quadrant & 2) == 0, size, -size);
  }

  S quarters = 0;
  S sine;
  S cosine;
};

S tangent(S x) {
  Turns turns(x);
  return timesSignOf(x, turns.sineAfter(0) / turns.sineAfter(1));
}

S errorComplement(S x) {
  using std::numbers::inv_sqrtpi;
  S erf = 2 * inv_sqrtpi * x *
          series(-(x * x), 26, [](int k) { return overFactorial(k) * overOdd(k); });
  // Laplace's continued fraction, kept as a numerator and a denominator.
  S a = min(abs(x), 30);
  S above = a;
  S below = a.constant(1);
  for (int k = 32; k > 0; --k)
    below = std::exchange(above, a * above + (0.5 * k) * below);
  S tail = inv_sqrtpi * exponential(-(a * a)) * below / above;
  return select(abs(x) < 2, 1 - erf, select(x < 0, 2 - tail, tail));
}

struct Expansion {
  llvm::StringLiteral op;
  S (*ofOne)(S) = nullptr;
  S (*ofTwo)(S, S) = nullptr;
  bool suitsFloat64 = true;
};

constexpr Expansion expansions[] = {
    {"math.exp", exponential},
    {"math.expm1", exponentialMinusOne},
    {"math.log", logarithm},
    {"math.log1p", logarithmOfOnePlus},
    {"math.sinh", hyperbolicSine},
    {"math.cosh", hyperbolicCosine},
    {"math.tanh", hyperbolicTangent},
    {"math.asinh", areaSine},
    {"math.acosh", areaCosine},
    {"math.atanh", areaTangent},
    {"math.asin", [](S x) { return angle(x, otherLeg(x)); }},
    {"math.acos", [](S x) { return angle(otherLeg(x), x); }},
    {"math.atan", [](S x) { return angle(x, x.constant(1)); }},
    {"math.atan2", nullptr, angle},
    {"math.sin", [](S x) { return timesSignOf(x, Turns(x).sineAfter(0)); }, nullptr, false},
    {"math.cos", [](S x) { return Turns(x).sineAfter(1); }, nullptr, false},
    {"math.tan", tangent, nullptr, false},
    {"math.erfc", errorComplement, nullptr, false},
    {"math.powf", nullptr, power, false},
    {"arith.remf", nullptr, truncatedRemainder, false},
};

bool isInstruction(llvm::StringRef name) {
  return name != "arith.remf" &&
         (!name.consume_front("math.") ||
          llvm::is_contained({"absf", "ceil", "copysign", "floor", "fma", "roundeven", "sqrt"},
                             name));
}

} // namespace

bool expandMath(mlir::ModuleOp module) {
  approximateMath(module);
  mlir::WalkResult walk = module.walk([](mlir::Operation *op) {
    llvm::StringRef name = op->getName().getStringRef();
    if (isInstruction(name))
      return mlir::WalkResult::advance();
    DType dtype = op->getResult(0).getType().isF64() ? DType::F64 : DType::F32;
    const Expansion *found =
        llvm::find_if(expansions, [&](const Expansion &each) { return each.op == name; });
    if (found == std::end(expansions) || (dtype == DType::F64 && !found->suitsFloat64))
      return mlir::WalkResult::interrupt();
    mlir::OpBuilder builder(op);
    auto operand = [&](int k) { return S(builder, op->getOperand(k), dtype).to(DType::F64); };
    S result = found->ofOne ? found->ofOne(operand(0)) : found->ofTwo(operand(0), operand(1));
    op->getResult(0).replaceAllUsesWith(result.toStored(builder, dtype));
    op->erase();
    return mlir::WalkResult::advance();
  });
  return !walk.wasInterrupted();
}

} // namespace tftidy::backend
