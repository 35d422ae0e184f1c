// The language in which an op states its arithmetic. Each operator emits `arith` or `math` ops into
// the body of a kernel, and picks them by the dtype, so one expression serves every dtype.
#pragma once

#include "backend/tensor/DType.h"

#include "mlir/IR/Builders.h"

namespace tftidy::backend {

class Scalar {
public:
  /// A literal takes the dtype of whatever it is combined with.
  Scalar(double literal = 0) : literal(literal) {}
  Scalar(mlir::OpBuilder &builder, mlir::Value value, DType dtype)
      : builder(&builder), value(value), type(dtype) {}

  /// An element as memory holds it, and back. Booleans are bytes there, and 16-bit floats are
  /// widened here.
  static Scalar fromStored(mlir::OpBuilder &builder, mlir::Value stored, DType dtype);
  mlir::Value toStored(mlir::OpBuilder &into, DType dtype) const;
  static mlir::Type storedType(mlir::Builder &builder, DType dtype);

  /// A complex number is a pair of floats, so that no device has to know of them.
  static Scalar complex(Scalar real, Scalar imaginary);
  /// A real number is its own real part, and its imaginary part is a literal 0.
  Scalar real() const;
  Scalar imaginary() const;

  DType dtype() const { return type; }
  /// Converts as TensorFlow's Cast does.
  Scalar to(DType dtype) const;
  /// The same bits, as a dtype of the same width.
  Scalar bitsAs(DType dtype) const;
  /// A constant of this one's dtype. An infinity stands for the end of an integer's range.
  Scalar constant(double number) const;
  /// Lets the compiler regroup the op that made it with others that allow that.
  Scalar reassociable() const;

private:
  friend struct ScalarEmitter;

  mlir::OpBuilder *builder = nullptr;
  mlir::Value value;
  mlir::Value imaginaryValue;
  DType type = DType::F64;
  double literal = 0;
};

Scalar operator+(Scalar a, Scalar b);
Scalar operator-(Scalar a, Scalar b);
Scalar operator*(Scalar a, Scalar b);
/// These round toward zero. They never trap: an integer divisor of 0 counts as 1.
Scalar operator/(Scalar a, Scalar b);
Scalar operator%(Scalar a, Scalar b);
Scalar operator-(Scalar a);

/// On booleans, and on the bits of integers. A shift must be by less than the width.
Scalar operator&(Scalar a, Scalar b);
Scalar operator|(Scalar a, Scalar b);
Scalar operator^(Scalar a, Scalar b);
Scalar operator~(Scalar a);
Scalar operator<<(Scalar a, Scalar b);
Scalar operator>>(Scalar a, Scalar b);

Scalar operator==(Scalar a, Scalar b);
Scalar operator!=(Scalar a, Scalar b);
Scalar operator<(Scalar a, Scalar b);
Scalar operator<=(Scalar a, Scalar b);
inline Scalar operator>(Scalar a, Scalar b) { return b < a; }
inline Scalar operator>=(Scalar a, Scalar b) { return b <= a; }

/// At most one of the choices may be a literal.
Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse);
/// These give NaN if either is one.
Scalar max(Scalar a, Scalar b);
Scalar min(Scalar a, Scalar b);
Scalar isNan(Scalar a);
/// That of a complex number is real.
Scalar abs(Scalar a);
Scalar sign(Scalar a);

/// These leave integers as they are. `rint` rounds halves to even.
Scalar floor(Scalar a);
Scalar ceil(Scalar a);
Scalar rint(Scalar a);

/// A real number is its own conjugate.
Scalar conj(Scalar a);

/// For floats and, but for `atan2`, `erf` and `erfc`, complex numbers.
Scalar sqrt(Scalar a);
Scalar exp(Scalar a);
Scalar expm1(Scalar a);
Scalar log(Scalar a);
Scalar log1p(Scalar a);
Scalar pow(Scalar a, Scalar b);
Scalar sin(Scalar a);
Scalar cos(Scalar a);
Scalar tan(Scalar a);
Scalar asin(Scalar a);
Scalar acos(Scalar a);
Scalar atan(Scalar a);
Scalar atan2(Scalar a, Scalar b);
Scalar sinh(Scalar a);
Scalar cosh(Scalar a);
Scalar tanh(Scalar a);
Scalar asinh(Scalar a);
Scalar acosh(Scalar a);
Scalar atanh(Scalar a);
Scalar erf(Scalar a);
Scalar erfc(Scalar a);

} // namespace tftidy::backend
