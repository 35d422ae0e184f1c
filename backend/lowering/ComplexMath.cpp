#include "backend/lowering/ComplexMath.h"

#include <limits>

namespace tftidy::backend {
namespace {

using S = Scalar;

S timesI(S z) { return S::complex(-z.imaginary(), z.real()); }
S overI(S z) { return S::complex(z.imaginary(), -z.real()); }

/// The sign of a zero counts: it says on which side of a branch cut a number is.
S withSignOf(S magnitude, S x) { return select((x < 0) | (1 / x < 0), -magnitude, magnitude); }

/// `1 - z`, which unlike the operator turns the sign of an imaginary zero.
S oneMinus(S z) { return S::complex(1 - z.real(), -z.imaginary()); }
S plus(S z, double x) { return S::complex(z.real() + x, z.imaginary()); }

} // namespace

S ComplexMath::multiply(S a, S b) {
  if (!isComplex(a.dtype()))
    std::swap(a, b);
  if (!isComplex(b.dtype()))
    return S::complex(a.real() * b, a.imaginary() * b);
  return S::complex((a.real() * b.real()) - (a.imaginary() * b.imaginary()),
                    (a.real() * b.imaginary()) + (a.imaginary() * b.real()));
}

S ComplexMath::divide(S a, S b) {
  if (!isComplex(b.dtype()))
    return S::complex(a.real() / b, a.imaginary() / b);
  // Scaling keeps the squares from overflowing.
  S scale = max(backend::abs(b.real()), backend::abs(b.imaginary()));
  S unit = b / scale;
  return a * conj(unit) / (unit * conj(unit)).real() / scale;
}

S ComplexMath::pow(S a, S b) {
  return select(b == 0, 1, select(a == 0, 0, exp(b * backend::log(a))));
}

S ComplexMath::abs(S z) {
  S x = backend::abs(z.real());
  S y = backend::abs(z.imaginary());
  constexpr double infinity = std::numeric_limits<double>::infinity();
  S ratio = select(x == y, 1, min(x, y) / max(x, y));
  return select((x == infinity) | (y == infinity), infinity,
                max(x, y) * backend::sqrt(1 + (ratio * ratio)));
}

S ComplexMath::sqrt(S z) {
  S larger = backend::sqrt((0.5 * abs(z)) + (0.5 * backend::abs(z.real())));
  S smaller = select(larger == 0, 0, backend::abs(z.imaginary()) / (2 * larger));
  S isLeft = z.real() < 0;
  return S::complex(select(isLeft, smaller, larger),
                    withSignOf(select(isLeft, larger, smaller), z.imaginary()));
}

S ComplexMath::exp(S z) {
  S y = z.imaginary();
  S size = backend::exp(z.real());
  return S::complex(size * backend::cos(y), select(y == 0, y, size * backend::sin(y)));
}

S ComplexMath::expm1(S z) {
  S half = backend::sin(z.imaginary() / 2);
  return S::complex((backend::expm1(z.real()) * backend::cos(z.imaginary())) - (2 * half * half),
                    exp(z).imaginary());
}

S ComplexMath::log(S z) { return S::complex(backend::log(abs(z)), atan2(z.imaginary(), z.real())); }

S ComplexMath::log1p(S z) {
  S x = z.real();
  S y = z.imaginary();
  S plain = log(plus(z, 1));
  return S::complex(
      select(abs(z) < 0.5, 0.5 * backend::log1p((x * (2 + x)) + (y * y)), plain.real()),
      plain.imaginary());
}

S ComplexMath::sinh(S z) {
  return S::complex(backend::sinh(z.real()) * backend::cos(z.imaginary()),
                    backend::cosh(z.real()) * backend::sin(z.imaginary()));
}

S ComplexMath::cosh(S z) {
  return S::complex(backend::cosh(z.real()) * backend::cos(z.imaginary()),
                    backend::sinh(z.real()) * backend::sin(z.imaginary()));
}

S ComplexMath::tanh(S z) {
  // Beyond this, the result is 1 or -1 to every digit.
  constexpr double saturation = 20;
  S clamped = S::complex(min(max(z.real(), -saturation), saturation), z.imaginary());
  return sinh(clamped) / cosh(clamped);
}

S ComplexMath::sin(S z) { return overI(sinh(timesI(z))); }
S ComplexMath::cos(S z) { return cosh(timesI(z)); }
S ComplexMath::tan(S z) { return overI(tanh(timesI(z))); }

// The inverse functions are in Kahan's forms, which do not cancel.

S ComplexMath::asin(S z) {
  S below = sqrt(oneMinus(z));
  S above = sqrt(plus(z, 1));
  return S::complex(atan2(z.real(), (below * above).real()),
                    backend::asinh((conj(below) * above).imaginary()));
}

S ComplexMath::acos(S z) {
  S below = sqrt(oneMinus(z));
  S above = sqrt(plus(z, 1));
  return S::complex(2 * atan2(below.real(), above.real()),
                    backend::asinh((conj(above) * below).imaginary()));
}

S ComplexMath::acosh(S z) {
  S below = sqrt(plus(z, -1));
  S above = sqrt(plus(z, 1));
  return S::complex(backend::asinh((conj(below) * above).real()),
                    2 * atan2(below.imaginary(), above.real()));
}

S ComplexMath::atanh(S z) { return 0.5 * (log1p(z) - log1p(-z)); }
S ComplexMath::asinh(S z) { return overI(asin(timesI(z))); }
S ComplexMath::atan(S z) { return overI(atanh(timesI(z))); }

} // namespace tftidy::backend
