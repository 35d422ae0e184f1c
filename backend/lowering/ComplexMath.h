#pragma once

#include "backend/lowering/Scalar.h"

namespace tftidy::backend {

/// What the operators and functions of `Scalar` do with complex numbers. Each gives the principal
/// value. Of two operands, one may be real.
struct ComplexMath {
  static Scalar multiply(Scalar a, Scalar b);
  static Scalar divide(Scalar a, Scalar b);
  static Scalar pow(Scalar a, Scalar b);
  static Scalar abs(Scalar z);
  static Scalar sqrt(Scalar z);
  static Scalar exp(Scalar z);
  static Scalar expm1(Scalar z);
  static Scalar log(Scalar z);
  static Scalar log1p(Scalar z);
  static Scalar sin(Scalar z);
  static Scalar cos(Scalar z);
  static Scalar tan(Scalar z);
  static Scalar sinh(Scalar z);
  static Scalar cosh(Scalar z);
  static Scalar tanh(Scalar z);
  static Scalar asin(Scalar z);
  static Scalar acos(Scalar z);
  static Scalar atan(Scalar z);
  static Scalar asinh(Scalar z);
  static Scalar acosh(Scalar z);
  static Scalar atanh(Scalar z);
};

} // namespace tftidy::backend
