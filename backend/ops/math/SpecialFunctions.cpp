// The gamma, beta and Bessel functions and their kin. Those with a closed approximation are
// formulas. Those that iterate until they converge are computed on the host, in float64.

#include "backend/ops/Operands.h"

#include <cmath>
#include <complex>
#include <numbers>

namespace tftidy::backend {
namespace {

using S = Scalar;
using std::numbers::pi;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double epsilon = std::numeric_limits<double>::epsilon();
/// B2, B4 and so on.
constexpr double bernoulli[] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                5.0 / 66, -691.0 / 2730, 7.0 / 6};
/// From here on, the series with those numbers have every digit.
constexpr int asymptoticFrom = 12;

/// The sum of B(2k) * weight(2k) / z^(2k).
S bernoulliSeries(S z, double (*weight)(int)) {
  S inverse = 1 / (z * z);
  S sum = z.constant(0);
  for (int k = std::size(bernoulli); k > 0; --k)
    sum = (sum + (bernoulli[k - 1] * weight(2 * k))) * inverse;
  return sum;
}

/// By Stirling's series, after a shift up; and for a negative number, by reflection.
S logGamma(S given) {
  S x = given.to(DType::F64);
  S z = select(x > 0, x, 1 - x);
  S product = z.constant(1);
  for (int k = 0; k < asymptoticFrom; ++k) {
    product = select(z < asymptoticFrom, product * z, product);
    z = select(z < asymptoticFrom, z + 1, z);
  }
  S positive = ((z - 0.5) * log(z)) - z + (0.5 * std::log(2 * pi)) - log(product) +
               (z * bernoulliSeries(z, [](int n) { return 1.0 / (n * (n - 1)); }));
  S sine = abs(sin(pi * (given - rint(given)))).to(DType::F64);
  S result = select(x > 0, positive, std::log(pi) - log(sine) - positive);
  return select(abs(x) == infinity, infinity, select((x == 1) | (x == 2), 0, result));
}

S digamma(S given) {
  S x = given.to(DType::F64);
  S z = select(x > 0, x, 1 - x);
  S steps = z.constant(0);
  for (int k = 0; k < asymptoticFrom; ++k) {
    steps = select(z < asymptoticFrom, steps + (1 / z), steps);
    z = select(z < asymptoticFrom, z + 1, z);
  }
  S positive = log(z) - (0.5 / z) - steps - bernoulliSeries(z, [](int n) { return 1.0 / n; });
  S fraction = given - rint(given);
  S cotangent = select(abs(fraction) == 0.5, 0, 1 / tan(pi * fraction)).to(DType::F64);
  return select(x > 0, positive, select(fraction == 0, notANumber, positive - (pi * cotangent)));
}

/// The y at which erf is `centre` and erfc is `tail`, by Halley's method. Of the two, which add up
/// to 1, the smaller has more digits.
S invertErf(S centre, S tail) {
  constexpr double halfRootPi = 0.5 / std::numbers::inv_sqrtpi;
  S t = sqrt(-2 * log(tail / 2));
  S far = t - ((2.30753 + (0.27061 * t)) / (1 + (t * (0.99229 + (0.04481 * t)))));
  S y = select(centre < 0.25, centre * halfRootPi, far / std::numbers::sqrt2);
  for (int step = 0; step < 3; ++step) {
    S half = exp(y * y / 2);
    S newton = select(centre < 0.5, erf(y) - centre, tail - erfc(y)) * half * half * halfRootPi;
    y = y - (newton / (1 + (y * newton)));
  }
  return select(tail == 0, infinity, y);
}

/// b(0) + a(1) / (b(1) + a(2) / ...), by Lentz's method. `term` gives a(k) and b(k).
template <typename Number>
Number continuedFraction(Number first, llvm::function_ref<std::pair<Number, Number>(double)> term) {
  constexpr int mostTerms = 20000;
  auto nonzero = [](Number x) { return x == Number(0) ? Number(1e-300) : x; };
  Number value = nonzero(first);
  Number c = value;
  Number d = 0;
  for (int k = 1; k < mostTerms; ++k) {
    auto [a, b] = term(k);
    d = 1.0 / nonzero(b + (a * d));
    c = nonzero(b + (a / c));
    value *= c * d;
    if (double change = std::abs((c * d) - 1.0); change < epsilon || std::isnan(change))
      break;
  }
  return value;
}

/// The sum of `first`, and of each term times `ratio(k)`, until that changes nothing.
double series(double first, llvm::function_ref<double(double)> ratio, int mostTerms = 20000) {
  double sum = first;
  double term = first;
  for (int k = 1; k < mostTerms && std::abs(term) > epsilon * std::abs(sum) / 4; ++k)
    sum += term *= ratio(k);
  return sum;
}

/// The regularised incomplete gamma function, below `x` or above it.
double incompleteGamma(double a, double x, bool isUpper) {
  if (x == 0 && !isUpper)
    return 0;
  if (std::isnan(a + x) || a <= 0 || x < 0)
    return notANumber;
  if (x == infinity)
    return isUpper ? 0 : 1;
  double scale = std::exp((a * std::log(x)) - x - std::lgamma(a));
  if (x < a + 1) {
    double lower = scale * series(1 / a, [&](double k) { return x / (a + k); });
    return isUpper ? 1 - lower : lower;
  }
  double upper = scale / continuedFraction<double>(x + 1 - a, [&](double k) {
                   return std::pair(k * (a - k), x + 1 - a + (2 * k));
                 });
  return isUpper ? upper : 1 - upper;
}

/// The slope in `a`, by central differences of the smaller of the two functions.
double incompleteGammaSlope(double a, double x) {
  if (x == 0 && a > 0)
    return 0;
  double step = 1e-3 / std::max({1 / a, 1 / std::sqrt(a), std::abs(std::log(x / a))});
  bool isUpper = x > a + 1;
  auto gap = [&](double h) {
    return incompleteGamma(a + h, x, isUpper) - incompleteGamma(a - h, x, isUpper);
  };
  return (isUpper ? -1 : 1) * ((8 * gap(step)) - gap(2 * step)) / (12 * step);
}

double incompleteBeta(double a, double b, double x) {
  if (std::isnan(a + b + x) || a <= 0 || b <= 0 || x < 0 || x > 1)
    return notANumber;
  bool isMirrored = x > (a + 1) / (a + b + 2);
  if (isMirrored)
    std::tie(a, b, x) = std::tuple(b, a, 1 - x);
  double scale = std::exp(std::lgamma(a + b) - std::lgamma(a) - std::lgamma(b) + (a * std::log(x)) +
                          (b * std::log1p(-x)));
  double value =
      scale / a / continuedFraction<double>(1, [&](double k) {
        double m = std::floor(k / 2);
        return std::pair(
            (2 * m == k ? m * (b - m) : -(a + m) * (a + b + m)) * x / ((a + k - 1) * (a + k)), 1.0);
      });
  return isMirrored ? 1 - value : value;
}

/// Hurwitz's, by Euler-Maclaurin summation.
double zeta(double x, double q) {
  constexpr double farthest = -1e6;
  if (x == 1)
    return infinity;
  if (std::isnan(x + q) || x < 1 || (q <= 0 && x != std::floor(x)) || q < farthest)
    return notANumber;
  if (q <= 0 && q == std::floor(q))
    return std::fmod(x, 2) == 0 ? infinity : notANumber;
  double sum = 0;
  int terms = (2 * asymptoticFrom) + static_cast<int>(std::max(-q, 0.0));
  for (int k = 0; k < terms; ++k)
    sum += std::pow(q + k, -x);
  q += terms;
  double term = std::pow(q, -x);
  sum += term * ((q / (x - 1)) + 0.5);
  term *= x / q / 2;
  for (auto [k, number] : llvm::enumerate(bernoulli)) {
    sum += number * term;
    double n = (2.0 * k) + 2;
    term *= (x + n - 1) * (x + n) / ((n + 1) * (n + 2) * q * q);
  }
  return sum;
}

double polygamma(double order, double x) {
  if (order < 0 || order != std::floor(order))
    return notANumber;
  if (order > 0)
    return (std::fmod(order, 2) == 1 ? 1 : -1) * std::tgamma(order + 1) * zeta(order + 1, x);
  if (x <= 0)
    return x == std::floor(x) ? notANumber : polygamma(0, 1 - x) - (pi / std::tan(pi * x));
  if (x < asymptoticFrom)
    return polygamma(0, x + 1) - (1 / x);
  double sum = std::log(x) - (0.5 / x);
  for (auto [k, number] : llvm::enumerate(bernoulli))
    sum -= number / (2.0 * (k + 1)) * std::pow(x, -2.0 * (k + 1));
  return sum;
}

/// The modified Bessel functions, times exp(-x) for the first kind and exp(x) for the second.
double scaledBessel(int order, double x, bool isSecondKind) {
  constexpr double large = 30;
  if (x >= large) {
    double sum = series(
        1,
        [&](double k) {
          return (isSecondKind ? 1 : -1) * ((4 * order) - (((2 * k) - 1) * ((2 * k) - 1))) /
                 (8 * k * x);
        },
        large);
    return sum * std::sqrt(isSecondKind ? pi / (2 * x) : 1 / (2 * pi * x));
  }
  if (!isSecondKind)
    return std::exp(-x) *
           series(order == 0 ? 1 : x / 2, [&](double k) { return x * x / (4 * k * (k + order)); });
  if (std::isnan(x) || x <= 0)
    return x == 0 ? infinity : notANumber;
  // The trapezoid rule converges exponentially on this integral.
  constexpr double step = 1.0 / 16;
  double sum = 0.5;
  for (int k = 1; x * (std::cosh(k * step) - 1) < 2 * large; ++k)
    sum += std::exp(-x * (std::cosh(k * step) - 1)) * std::cosh(order * k * step);
  return sum * step;
}

double besselI(int order, double x) {
  return (order == 1 && x < 0 ? -1 : 1) * scaledBessel(order, std::abs(x), false);
}

double dawson(double x) {
  constexpr double large = 6.5;
  if (std::abs(x) > large)
    return series(0.5 / x, [&](double k) { return ((2 * k) - 1) / (2 * x * x); }, large * large);
  return std::exp(-x * x) *
         series(x, [&](double k) { return x * x * ((2 * k) - 1) / (k * ((2 * k) + 1)); });
}

double exponentialIntegral(double x) {
  constexpr double large = 40;
  if (x > large)
    return x == infinity ? x : std::exp(x) / x * series(1, [&](double k) { return k / x; }, large);
  return std::numbers::egamma + std::log(x) +
         series(x, [&](double k) { return x * k / ((k + 1) * (k + 1)); });
}

/// The cosine integral as the real part, and the sine integral as the imaginary one.
std::complex<double> fresnel(double x) {
  using Complex = std::complex<double>;
  double phase = pi * x * x / 2;
  if (std::abs(x) < 1.5) {
    Complex sum = 0;
    Complex term = x;
    for (int k = 0; k < 40; ++k, term *= Complex(0, phase / k))
      sum += term / ((2.0 * k) + 1);
    return sum;
  }
  Complex limit = Complex(0.5, 0.5) * std::copysign(1, x);
  if (std::abs(x) > 1 / epsilon)
    return limit;
  auto fraction = continuedFraction<Complex>({1, -2 * phase}, [&](double k) {
    return std::pair(Complex(-2 * k * ((2 * k) - 1)), Complex(1 + (4 * k), -2 * phase));
  });
  return limit * (1.0 - (std::polar(std::abs(x), phase) * Complex(1, -1) / fraction));
}

/// The dilogarithm of 1 - x.
double spence(double x) {
  if (std::isnan(x) || x <= 0)
    return x == 0 ? pi * pi / 6 : notANumber;
  if (x > 1)
    return -spence(1 / x) - (std::log(x) * std::log(x) / 2);
  if (x < 0.5)
    return (pi * pi / 6) - (std::log(x) * std::log1p(-x)) - (1 - x == 1 ? 0 : spence(1 - x));
  return series(1 - x, [&](double k) { return (1 - x) * k * k / ((k + 1) * (k + 1)); });
}

using Arguments = llvm::ArrayRef<double>;

/// The op whose output is `function` of its `arity` inputs, broadcast.
OpFunction onHost(int arity, double (*function)(Arguments)) {
  return [=](OpKernelContext &op) {
    Shape shape;
    for (const Tensor &input : op.inputs(0, arity))
      shape = broadcastShapes(shape, input.shape());
    llvm::SmallVector<std::vector<double>, 3> columns;
    for (const Tensor &input : op.inputs(0, arity))
      columns.push_back(op.machine.copyOf(StridedView(input).broadcastTo(shape)).numbers());
    std::vector<double> results(shape.count());
    for (auto [index, result] : llvm::enumerate(results))
      result = function(
          llvm::map_to_vector<3>(columns, [&](Arguments column) { return column[index]; }));
    op.allocateOutput(0, shape).setNumbers(results);
  };
}

/// A function that TensorFlow computes as a multiple of exp(|x|). In float32 it is infinite once
/// that is, although the product would still fit.
OpFunction growing(double (*function)(Arguments)) {
  return [=](OpKernelContext &op) {
    Tensor result = op.allocateOutput(0, op.input(0).shape());
    std::vector<double> numbers = op.input(0).numbers();
    double largest = std::log(result.dtype() == DType::F64 ? std::numeric_limits<double>::max()
                                                           : std::numeric_limits<float>::max());
    for (double &x : numbers)
      x = function(x) * (std::abs(x) > largest ? infinity : 1);
    result.setNumbers(numbers);
  };
}

} // namespace

void addSpecialFunctionOps(OpLibrary &ops) {
  ops.add("Lgamma", elementwise([](S x) { return logGamma(x); }));
  ops.add("Digamma", elementwise([](S x) { return digamma(x); }));
  ops.add("Erfinv", elementwise([](S x) { return sign(x) * invertErf(abs(x), 1 - abs(x)); }));
  ops.add("Ndtri", elementwise([](S p) {
            S x = (2 * p) - 1;
            S y = invertErf(abs(x), 2 * max(min(p, 1 - p), 0));
            return std::numbers::sqrt2 * sign(x) * y;
          }));

  auto add = [&](llvm::StringRef name, int arity, double (*function)(Arguments)) {
    ops.add(name, onHost(arity, function));
  };
  add("Igamma", 2, [](Arguments x) { return incompleteGamma(x[0], x[1], false); });
  add("Igammac", 2, [](Arguments x) { return incompleteGamma(x[0], x[1], true); });
  add("IgammaGradA", 2, [](Arguments x) { return incompleteGammaSlope(x[0], x[1]); });
  add("RandomGammaGrad", 2, [](Arguments x) {
    double density = std::exp(((x[0] - 1) * std::log(x[1])) - x[1] - std::lgamma(x[0]));
    return x[1] == 0 ? 0 : -incompleteGammaSlope(x[0], x[1]) / density;
  });
  add("Betainc", 3, [](Arguments x) { return incompleteBeta(x[0], x[1], x[2]); });
  add("Zeta", 2, [](Arguments x) { return zeta(x[0], x[1]); });
  add("Polygamma", 2, [](Arguments x) { return polygamma(x[0], x[1]); });
  ops.add("BesselI0",
          growing([](Arguments x) { return besselI(0, x[0]) * std::exp(std::abs(x[0])); }));
  ops.add("BesselI1",
          growing([](Arguments x) { return besselI(1, x[0]) * std::exp(std::abs(x[0])); }));
  add("BesselI0e", 1, [](Arguments x) { return besselI(0, x[0]); });
  add("BesselI1e", 1, [](Arguments x) { return besselI(1, x[0]); });
  add("BesselK0", 1, [](Arguments x) { return scaledBessel(0, x[0], true) * std::exp(-x[0]); });
  add("BesselK1", 1, [](Arguments x) { return scaledBessel(1, x[0], true) * std::exp(-x[0]); });
  add("BesselK0e", 1, [](Arguments x) { return scaledBessel(0, x[0], true); });
  add("BesselK1e", 1, [](Arguments x) { return scaledBessel(1, x[0], true); });
  add("BesselJ0", 1, [](Arguments x) { return ::j0(x[0]); });
  add("BesselJ1", 1, [](Arguments x) { return ::j1(x[0]); });
  add("BesselY0", 1, [](Arguments x) { return ::y0(x[0]); });
  add("BesselY1", 1, [](Arguments x) { return ::y1(x[0]); });
  add("Dawsn", 1, [](Arguments x) { return dawson(x[0]); });
  ops.add("Expint", growing([](Arguments x) { return exponentialIntegral(x[0]); }));
  add("FresnelCos", 1, [](Arguments x) { return fresnel(x[0]).real(); });
  add("FresnelSin", 1, [](Arguments x) { return fresnel(x[0]).imag(); });
  add("Spence", 1, [](Arguments x) { return spence(x[0]); });
}

} // namespace tftidy::backend
