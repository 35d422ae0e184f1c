#pragma once

#include "mlir/IR/Types.h"

#include <cstdint>
#include <optional>
#include <string>

namespace tftidy::backend {

/// The element types that a run can hold, under the numbers of TensorFlow's DataType.
enum class DType : std::uint8_t {
  F32 = 1,
  F64 = 2,
  I32 = 3,
  U8 = 4,
  I16 = 5,
  I8 = 6,
  String = 7,
  C64 = 8,
  I64 = 9,
  Bool = 10,
  BF16 = 14,
  U16 = 17,
  C128 = 18,
  F16 = 19,
  Resource = 20,
  Variant = 21,
  U32 = 22,
  U64 = 23,
  Ref = 100, ///< What a ref edge carries: the variable itself, whatever its dtype.
};

/// These drop any ref, and give nothing for a type that a run cannot hold. A quantised dtype is
/// held as the integers that it stores.
std::optional<DType> findDType(int dataType);
std::optional<DType> findDType(mlir::Type type);
/// As `findDType`, but fails as unsupported.
DType dtypeOf(mlir::Type type);

/// The bytes of one element; 0 for strings and objects.
unsigned widthOf(DType dtype);
bool isFloat(DType dtype);
bool isInteger(DType dtype);
bool isUnsigned(DType dtype);
/// True for what kernels compute with: floats, integers and booleans.
inline bool isReal(DType dtype) {
  return isFloat(dtype) || isInteger(dtype) || dtype == DType::Bool;
}
inline bool isComplex(DType dtype) { return dtype == DType::C64 || dtype == DType::C128; }
/// The dtype of each half of a complex number. Any other dtype is itself.
inline DType partTypeOf(DType dtype) {
  return isComplex(dtype) ? (dtype == DType::C64 ? DType::F32 : DType::F64) : dtype;
}
inline bool holdsObjects(DType dtype) { return widthOf(dtype) == 0 && dtype != DType::String; }
/// Arithmetic on 16-bit floats is done in 32 bits.
inline DType computeTypeOf(DType dtype) {
  return dtype == DType::F16 || dtype == DType::BF16 ? DType::F32 : dtype;
}
DType unsignedOfWidth(unsigned bytes);

/// "float32".
std::string displayName(DType dtype);

/// The bits of `number` as an element of a real dtype, and back.
std::uint64_t encodeNumber(DType dtype, double number);
double decodeNumber(DType dtype, std::uint64_t bits);

} // namespace tftidy::backend
