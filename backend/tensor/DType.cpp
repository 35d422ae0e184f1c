#include "backend/tensor/DType.h"

#include "backend/tensor/Failure.h"
#include "dialects/tf_type/DataType.h"
#include "formats/Array.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/ADT/APFloat.h"

#include <bit>

namespace tftidy::backend {
namespace {

enum class Family : std::uint8_t { Float, Signed, Unsigned, Other };

/// Nothing for a dtype that the back end cannot run.
std::optional<Family> familyOf(DType dtype) {
  using enum DType;
  switch (dtype) {
    // clang-format off
  case F16: case BF16: case F32: case F64: return Family::Float;
  case I8:  case I16:  case I32: case I64: return Family::Signed;
  case U8:  case U16:  case U32: case U64: return Family::Unsigned;
  case Bool: case C64: case C128: case String: case Resource: case Variant: case Ref:
    return Family::Other;
    // clang-format on
  }
  return std::nullopt;
}

DType storedTypeOf(int dataType) {
  switch (dataType) {
    // clang-format off
  case tensorflow::DT_QINT8: return DType::I8;
  case tensorflow::DT_QUINT8: return DType::U8;
  case tensorflow::DT_QINT16: return DType::I16;
  case tensorflow::DT_QUINT16: return DType::U16;
  case tensorflow::DT_QINT32: return DType::I32;
  default: return static_cast<DType>(dataType);
    // clang-format on
  }
}

const llvm::fltSemantics &semanticsOfShort(DType dtype) {
  return dtype == DType::F16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
}

} // namespace

std::optional<DType> findDType(int dataType) {
  constexpr int refOffset = 100;
  auto dtype = storedTypeOf(dataType % refOffset);
  return dataType > 0 && dataType < 2 * refOffset && familyOf(dtype) ? std::optional(dtype)
                                                                     : std::nullopt;
}

std::optional<DType> findDType(mlir::Type type) {
  std::optional<int> number = type ? tf_type::dataTypeOf(type) : std::nullopt;
  return number ? findDType(*number) : std::nullopt;
}

DType dtypeOf(mlir::Type type) {
  if (!type)
    unsupported("the graph does not say which dtype this has");
  std::optional<DType> dtype = findDType(type);
  if (!dtype)
    unsupported("tensors of {0} cannot be run", type);
  return *dtype;
}

unsigned widthOf(DType dtype) {
  return storedElementBytes(static_cast<tensorflow::DataType>(dtype));
}
bool isFloat(DType dtype) { return familyOf(dtype) == Family::Float; }
bool isUnsigned(DType dtype) { return familyOf(dtype) == Family::Unsigned; }
bool isInteger(DType dtype) { return isUnsigned(dtype) || familyOf(dtype) == Family::Signed; }
std::string displayName(DType dtype) {
  return dtype == DType::Ref ? "ref" : tf_type::userNameOfDataType(static_cast<int>(dtype)).str();
}

DType unsignedOfWidth(unsigned bytes) {
  constexpr DType byLog[] = {DType::U8, DType::U16, DType::U32, DType::U64};
  return byLog[std::countr_zero(bytes)];
}

std::uint64_t encodeNumber(DType dtype, double number) {
  if (dtype == DType::Bool)
    return number != 0;
  if (dtype == DType::F64)
    return std::bit_cast<std::uint64_t>(number);
  if (dtype == DType::F32)
    return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  llvm::APFloat value(number);
  bool isExact = false;
  if (isFloat(dtype)) {
    value.convert(semanticsOfShort(dtype), llvm::APFloat::rmNearestTiesToEven, &isExact);
    return value.bitcastToAPInt().getZExtValue();
  }
  // This saturates, so that the infinities stand for the ends of the range.
  llvm::APSInt integer(8 * widthOf(dtype), isUnsigned(dtype));
  value.convertToInteger(integer, llvm::APFloat::rmTowardZero, &isExact);
  return integer.getZExtValue();
}

double decodeNumber(DType dtype, std::uint64_t bits) {
  if (dtype == DType::F64)
    return std::bit_cast<double>(bits);
  if (dtype == DType::F32)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (isFloat(dtype))
    return llvm::APFloat(semanticsOfShort(dtype), llvm::APInt(16, bits)).convertToDouble();
  return isUnsigned(dtype) ? static_cast<double>(bits)
                           : static_cast<double>(llvm::SignExtend64(bits, 8 * widthOf(dtype)));
}

} // namespace tftidy::backend
