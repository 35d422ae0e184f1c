#include "backend/lowering/Scalar.h"

#include "backend/lowering/ComplexMath.h"
#include "backend/tensor/Failure.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace tftidy::backend {

/// All that looks inside a `Scalar`.
struct ScalarEmitter {
  static Type typeOf(Builder &builder, DType dtype) {
    if (dtype == DType::Bool)
      return builder.getI1Type();
    if (isFloat(dtype))
      return dtype == DType::F64 ? builder.getF64Type() : builder.getF32Type();
    return builder.getIntegerType(8 * widthOf(dtype));
  }

  template <typename Op, typename... Operands>
  static Scalar emit(OpBuilder &builder, DType dtype, Operands... operands) {
    return {builder, Op::create(builder, builder.getUnknownLoc(), operands...), dtype};
  }

  static Scalar constant(OpBuilder &builder, DType dtype, double number) {
    if (isComplex(dtype))
      return Scalar::complex(constant(builder, partTypeOf(dtype), number), 0);
    Type type = typeOf(builder, dtype);
    if (isFloat(dtype))
      return emit<arith::ConstantOp>(builder, dtype, builder.getFloatAttr(type, number));
    APInt bits(type.getIntOrFloatBitWidth(), encodeNumber(dtype, number));
    return emit<arith::ConstantOp>(builder, dtype, builder.getIntegerAttr(type, bits));
  }

  static void unify(Scalar &a, Scalar &b) {
    if (!a.builder)
      a = b.constant(a.literal);
    else if (!b.builder)
      b = a.constant(b.literal);
    require(a.type == b.type, "{0} and {1} cannot be combined", a.type, b.type);
    require(!isComplex(a.type), "this op does not take {0}", a.type);
  }

  /// `void` stands where a family of dtypes has no such op.
  template <typename Float, typename Signed, typename Unsigned = Signed>
  static Scalar binary(Scalar a, Scalar b) {
    unify(a, b);
    if (isFloat(a.type))
      return emitIfAny<Float>(a, b.value);
    return isInteger(a.type) && !isUnsigned(a.type) ? emitIfAny<Signed>(a, b.value)
                                                    : emitIfAny<Unsigned>(a, b.value);
  }

  template <typename Op, typename... Rest>
  static Scalar emitIfAny(Scalar a, Rest... rest) {
    if constexpr (std::is_void_v<Op>)
      fail("this op does not take {0}", a.type);
    else
      return emit<Op>(*a.builder, a.type, a.value, rest...);
  }

  template <typename Op>
  static Scalar onFloats(Scalar a) {
    return isFloat(a.type) ? emitIfAny<Op>(a) : emitIfAny<void>(a);
  }

  template <typename Op>
  static Scalar onNumbers(Scalar a, Scalar (*onComplex)(Scalar)) {
    return isComplex(a.type) ? onComplex(a) : onFloats<Op>(a);
  }

  static Scalar compare(Scalar a, Scalar b, arith::CmpFPredicate onFloat,
                        arith::CmpIPredicate onSigned, arith::CmpIPredicate onUnsigned) {
    unify(a, b);
    if (isFloat(a.type))
      return emit<arith::CmpFOp>(*a.builder, DType::Bool, onFloat, a.value, b.value);
    bool isSigned = isInteger(a.type) && !isUnsigned(a.type);
    return emit<arith::CmpIOp>(*a.builder, DType::Bool, isSigned ? onSigned : onUnsigned, a.value,
                               b.value);
  }

  static Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse) {
    unify(ifTrue, ifFalse);
    require(condition.type == DType::Bool, "a condition cannot be of {0}", condition.type);
    return emit<arith::SelectOp>(*condition.builder, ifTrue.type, condition.value, ifTrue.value,
                                 ifFalse.value);
  }

  template <typename Op>
  static Scalar convert(Scalar a, DType dtype) {
    return emit<Op>(*a.builder, dtype, typeOf(*a.builder, dtype), a.value);
  }

  /// A divisor with which the processor cannot trap.
  static Scalar safeDivisor(Scalar &a, Scalar b) {
    unify(a, b);
    if (isFloat(a.type))
      return b;
    Scalar traps = b == 0;
    if (!isUnsigned(a.type))
      traps = traps | ((b == -1) & (a == -std::numeric_limits<double>::infinity()));
    return select(traps, 1, b);
  }
};

using Emit = ScalarEmitter;

Type Scalar::storedType(Builder &builder, DType dtype) {
  if (dtype == DType::F16)
    return builder.getF16Type();
  return dtype == DType::Bool || dtype == DType::BF16 ? builder.getIntegerType(8 * widthOf(dtype))
                                                      : Emit::typeOf(builder, dtype);
}

Scalar Scalar::fromStored(OpBuilder &builder, mlir::Value stored, DType dtype) {
  if (dtype == DType::Bool)
    return Scalar(builder, stored, DType::U8) != 0;
  if (dtype == DType::F16)
    return Emit::convert<arith::ExtFOp>({builder, stored, dtype}, DType::F32);
  if (dtype == DType::BF16)
    return (Scalar(builder, stored, DType::U16).to(DType::U32) << 16).bitsAs(DType::F32);
  return {builder, stored, dtype};
}

mlir::Value Scalar::toStored(OpBuilder &into, DType dtype) const {
  DType wide = computeTypeOf(dtype);
  Scalar result = builder ? to(wide) : Emit::constant(into, wide, literal);
  if (dtype == DType::Bool)
    return result.to(DType::U8).value;
  if (dtype == DType::F16)
    return arith::TruncFOp::create(into, into.getUnknownLoc(), into.getF16Type(), result.value);
  if (dtype == DType::BF16) {
    // Few processors have an instruction for it. This rounds to nearest, and ties to even.
    Scalar bits = result.bitsAs(DType::U32);
    Scalar rounded = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
    return select(isNan(result), 0x7fc0, rounded).to(DType::U16).value;
  }
  return result.value;
}

Scalar Scalar::complex(Scalar real, Scalar imaginary) {
  Emit::unify(real, imaginary);
  require(isFloat(real.type), "a complex number cannot be made of {0}", real.type);
  real.imaginaryValue = imaginary.value;
  real.type = real.type == DType::F64 ? DType::C128 : DType::C64;
  return real;
}

Scalar Scalar::real() const {
  return isComplex(type) ? Scalar(*builder, value, partTypeOf(type)) : *this;
}

Scalar Scalar::imaginary() const {
  return isComplex(type) ? Scalar(*builder, imaginaryValue, partTypeOf(type)) : Scalar(0);
}

Scalar Scalar::to(DType dtype) const {
  if (dtype == type)
    return *this;
  if (isComplex(dtype))
    return complex(real().to(partTypeOf(dtype)),
                   isComplex(type) ? imaginary().to(partTypeOf(dtype)) : 0);
  if (isComplex(type))
    return real().to(dtype);
  if (dtype == DType::Bool)
    return *this != 0;
  bool isSigned = isInteger(type) && !isUnsigned(type);
  if (isFloat(dtype) && isFloat(type))
    return dtype == DType::F64 ? Emit::convert<arith::ExtFOp>(*this, dtype)
                               : Emit::convert<arith::TruncFOp>(*this, dtype);
  if (isFloat(dtype))
    return isSigned ? Emit::convert<arith::SIToFPOp>(*this, dtype)
                    : Emit::convert<arith::UIToFPOp>(*this, dtype);
  if (isFloat(type)) {
    // LLVM leaves a number that is out of range undefined. These are the values of x86.
    DType wide = widthOf(dtype) == 8 || dtype == DType::U32 ? DType::I64 : DType::I32;
    double bound = wide == DType::I64 ? 0x1p63 : 0x1p31;
    Scalar whole = select(abs(*this) < bound, Emit::convert<arith::FPToSIOp>(*this, wide), -bound);
    if (dtype != DType::U64)
      return whole.to(dtype);
    return select((*this >= bound) & (*this < 2 * bound),
                  Emit::convert<arith::FPToUIOp>(*this, dtype), whole.to(dtype));
  }
  if (type != DType::Bool && widthOf(dtype) <= widthOf(type))
    return widthOf(dtype) == widthOf(type) ? Scalar(*builder, value, dtype)
                                           : Emit::convert<arith::TruncIOp>(*this, dtype);
  return isSigned ? Emit::convert<arith::ExtSIOp>(*this, dtype)
                  : Emit::convert<arith::ExtUIOp>(*this, dtype);
}

Scalar Scalar::bitsAs(DType dtype) const { return Emit::convert<arith::BitcastOp>(*this, dtype); }
Scalar Scalar::constant(double number) const { return Emit::constant(*builder, type, number); }

Scalar Scalar::reassociable() const {
  if (auto sum = value.getDefiningOp<arith::AddFOp>())
    sum.setFastmath(arith::FastMathFlags::reassoc);
  return *this;
}

static bool hasComplex(Scalar a, Scalar b = 0) {
  return isComplex(a.dtype()) || isComplex(b.dtype());
}

Scalar operator+(Scalar a, Scalar b) {
  return hasComplex(a, b) ? Scalar::complex(a.real() + b.real(), a.imaginary() + b.imaginary())
                          : Emit::binary<arith::AddFOp, arith::AddIOp>(a, b);
}

Scalar operator-(Scalar a, Scalar b) {
  return hasComplex(a, b) ? Scalar::complex(a.real() - b.real(), a.imaginary() - b.imaginary())
                          : Emit::binary<arith::SubFOp, arith::SubIOp>(a, b);
}

Scalar operator*(Scalar a, Scalar b) {
  return hasComplex(a, b) ? ComplexMath::multiply(a, b)
                          : Emit::binary<arith::MulFOp, arith::MulIOp>(a, b);
}

// clang-format off
Scalar operator&(Scalar a, Scalar b) { return Emit::binary<void, arith::AndIOp>(a, b); }
Scalar operator|(Scalar a, Scalar b) { return Emit::binary<void, arith::OrIOp>(a, b); }
Scalar operator^(Scalar a, Scalar b) { return Emit::binary<void, arith::XOrIOp>(a, b); }
Scalar operator<<(Scalar a, Scalar b) { return Emit::binary<void, arith::ShLIOp>(a, b); }
// clang-format on

Scalar operator>>(Scalar a, Scalar b) {
  return Emit::binary<void, arith::ShRSIOp, arith::ShRUIOp>(a, b);
}

Scalar operator/(Scalar a, Scalar b) {
  if (hasComplex(a, b))
    return ComplexMath::divide(a, b);
  b = Emit::safeDivisor(a, b);
  return Emit::binary<arith::DivFOp, arith::DivSIOp, arith::DivUIOp>(a, b);
}

Scalar operator%(Scalar a, Scalar b) {
  b = Emit::safeDivisor(a, b);
  return Emit::binary<arith::RemFOp, arith::RemSIOp, arith::RemUIOp>(a, b);
}

Scalar operator-(Scalar a) {
  if (hasComplex(a))
    return Scalar::complex(-a.real(), -a.imaginary());
  return isFloat(a.dtype()) ? Emit::onFloats<arith::NegFOp>(a) : 0 - a;
}

Scalar operator~(Scalar a) {
  return a ^ (isUnsigned(a.dtype()) ? std::numeric_limits<double>::infinity() : -1);
}

using OnFloat = arith::CmpFPredicate;
using OnInt = arith::CmpIPredicate;

Scalar operator==(Scalar a, Scalar b) {
  if (hasComplex(a, b))
    return (a.real() == b.real()) & (a.imaginary() == b.imaginary());
  return Emit::compare(a, b, OnFloat::OEQ, OnInt::eq, OnInt::eq);
}

Scalar operator!=(Scalar a, Scalar b) {
  if (hasComplex(a, b))
    return ~(a == b);
  return Emit::compare(a, b, OnFloat::UNE, OnInt::ne, OnInt::ne);
}

Scalar operator<(Scalar a, Scalar b) {
  return Emit::compare(a, b, OnFloat::OLT, OnInt::slt, OnInt::ult);
}

Scalar operator<=(Scalar a, Scalar b) {
  return Emit::compare(a, b, OnFloat::OLE, OnInt::sle, OnInt::ule);
}

Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse) {
  if (hasComplex(ifTrue, ifFalse))
    return Scalar::complex(select(condition, ifTrue.real(), ifFalse.real()),
                           select(condition, ifTrue.imaginary(), ifFalse.imaginary()));
  return Emit::select(condition, ifTrue, ifFalse);
}

Scalar max(Scalar a, Scalar b) {
  return Emit::binary<arith::MaximumFOp, arith::MaxSIOp, arith::MaxUIOp>(a, b);
}

Scalar min(Scalar a, Scalar b) {
  return Emit::binary<arith::MinimumFOp, arith::MinSIOp, arith::MinUIOp>(a, b);
}

Scalar isNan(Scalar a) { return a != a; } // NOLINT(misc-redundant-expression)
Scalar conj(Scalar a) { return hasComplex(a) ? Scalar::complex(a.real(), -a.imaginary()) : a; }

Scalar abs(Scalar a) {
  if (hasComplex(a))
    return ComplexMath::abs(a);
  return isFloat(a.dtype()) ? Emit::onFloats<math::AbsFOp>(a) : max(a, -a);
}

Scalar sign(Scalar a) {
  if (hasComplex(a))
    return select(a == 0, 0, a / abs(a));
  return select(a > 0, 1, select(a < 0, -1, a));
}

Scalar floor(Scalar a) { return isFloat(a.dtype()) ? Emit::onFloats<math::FloorOp>(a) : a; }
Scalar ceil(Scalar a) { return isFloat(a.dtype()) ? Emit::onFloats<math::CeilOp>(a) : a; }
Scalar rint(Scalar a) { return isFloat(a.dtype()) ? Emit::onFloats<math::RoundEvenOp>(a) : a; }

Scalar pow(Scalar a, Scalar b) {
  return hasComplex(a, b) ? ComplexMath::pow(a, b) : Emit::binary<math::PowFOp, void>(a, b);
}
Scalar atan2(Scalar a, Scalar b) { return Emit::binary<math::Atan2Op, void>(a, b); }
Scalar sqrt(Scalar a) { return Emit::onNumbers<math::SqrtOp>(a, ComplexMath::sqrt); }
Scalar exp(Scalar a) { return Emit::onNumbers<math::ExpOp>(a, ComplexMath::exp); }
Scalar expm1(Scalar a) { return Emit::onNumbers<math::ExpM1Op>(a, ComplexMath::expm1); }
Scalar log(Scalar a) { return Emit::onNumbers<math::LogOp>(a, ComplexMath::log); }
Scalar log1p(Scalar a) { return Emit::onNumbers<math::Log1pOp>(a, ComplexMath::log1p); }
Scalar sin(Scalar a) { return Emit::onNumbers<math::SinOp>(a, ComplexMath::sin); }
Scalar cos(Scalar a) { return Emit::onNumbers<math::CosOp>(a, ComplexMath::cos); }
Scalar tan(Scalar a) { return Emit::onNumbers<math::TanOp>(a, ComplexMath::tan); }
Scalar asin(Scalar a) { return Emit::onNumbers<math::AsinOp>(a, ComplexMath::asin); }
Scalar acos(Scalar a) { return Emit::onNumbers<math::AcosOp>(a, ComplexMath::acos); }
Scalar atan(Scalar a) { return Emit::onNumbers<math::AtanOp>(a, ComplexMath::atan); }
Scalar sinh(Scalar a) { return Emit::onNumbers<math::SinhOp>(a, ComplexMath::sinh); }
Scalar cosh(Scalar a) { return Emit::onNumbers<math::CoshOp>(a, ComplexMath::cosh); }
Scalar tanh(Scalar a) { return Emit::onNumbers<math::TanhOp>(a, ComplexMath::tanh); }
Scalar asinh(Scalar a) { return Emit::onNumbers<math::AsinhOp>(a, ComplexMath::asinh); }
Scalar acosh(Scalar a) { return Emit::onNumbers<math::AcoshOp>(a, ComplexMath::acosh); }
Scalar atanh(Scalar a) { return Emit::onNumbers<math::AtanhOp>(a, ComplexMath::atanh); }
Scalar erf(Scalar a) { return Emit::onFloats<math::ErfOp>(a); }
Scalar erfc(Scalar a) { return Emit::onFloats<math::ErfcOp>(a); }

} // namespace tftidy::backend
