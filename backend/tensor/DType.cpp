#include "backend/tensor/DType.h"

#include "backend/tensor/Failure.h"
#include "dialects/tf_type/DataType.h"

#include "llvm/ADT/APFloat.h"

#include <bit>

namespace tftidy::backend {
namespace {

enum class Family : std::uint8_t { Float, Signed, Unsigned, Other };

struct Facts {
  const char *name = nullptr;
  unsigned width = 0;
  Family family = Family::Other;
};

Facts factsOf(DType dtype) {
  switch (dtype) {
    // clang-format off
  case DType::F16:      return {"float16", 2, Family::Float};
  case DType::BF16:     return {"bfloat16", 2, Family::Float};
  case DType::F32:      return {"float32", 4, Family::Float};
  case DType::F64:      return {"float64", 8, Family::Float};
  case DType::I8:       return {"int8", 1, Family::Signed};
  case DType::I16:      return {"int16", 2, Family::Signed};
  case DType::I32:      return {"int32", 4, Family::Signed};
  case DType::I64:      return {"int64", 8, Family::Signed};
  case DType::U8:       return {"uint8", 1, Family::Unsigned};
  case DType::U16:      return {"uint16", 2, Family::Unsigned};
  case DType::U32:      return {"uint32", 4, Family::Unsigned};
  case DType::U64:      return {"uint64", 8, Family::Unsigned};
  case DType::Bool:     return {"bool", 1};
  case DType::C64:      return {"complex64", 8};
  case DType::C128:     return {"complex128", 16};
  case DType::String:   return {"string"};
  case DType::Resource: return {"resource"};
  case DType::Variant:  return {"variant"};
  case DType::Ref:      return {"ref"};
    // clang-format on
  }
  return {};
}

const llvm::fltSemantics &semanticsOfShort(DType dtype) {
  return dtype == DType::F16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
}

} // namespace

std::optional<DType> findDType(int dataType) {
  constexpr int refOffset = 100;
  auto dtype = static_cast<DType>(dataType % refOffset);
  return dataType > 0 && dataType < 2 * refOffset && factsOf(dtype).name ? std::optional(dtype)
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

unsigned widthOf(DType dtype) { return factsOf(dtype).width; }
bool isFloat(DType dtype) { return factsOf(dtype).family == Family::Float; }
bool isUnsigned(DType dtype) { return factsOf(dtype).family == Family::Unsigned; }
bool isInteger(DType dtype) { return isUnsigned(dtype) || factsOf(dtype).family == Family::Signed; }
std::string spell(DType dtype) { return factsOf(dtype).name; }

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
