#include "backend/ops/host/ParseNumber.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::backend {

template <typename Number>
static bool addAs(TensorBuilder &numbers, llvm::StringRef text) {
  Number number{};
  if constexpr (std::is_floating_point_v<Number>) {
    if (text.empty() || text.contains('\0') || !llvm::to_float(text, number))
      return false;
  } else if (text.getAsInteger(10, number)) {
    return false;
  }
  numbers.addNumber(number);
  return true;
}

static bool add(TensorBuilder &numbers, DType dtype, llvm::StringRef text) {
  switch (dtype) {
  case DType::F32:
    return addAs<float>(numbers, text);
  case DType::F64:
    return addAs<double>(numbers, text);
  case DType::I32:
    return addAs<std::int32_t>(numbers, text);
  case DType::I64:
    return addAs<std::int64_t>(numbers, text);
  case DType::U32:
    return addAs<std::uint32_t>(numbers, text);
  case DType::U64:
    return addAs<std::uint64_t>(numbers, text);
  default:
    return false;
  }
}

void addParsedNumber(TensorBuilder &numbers, DType dtype, llvm::StringRef text) {
  llvm::StringRef digits = text.trim();
  if (!digits.starts_with("+-") && !digits.starts_with("++"))
    digits.consume_front("+");
  if (!add(numbers, dtype, digits))
    fail("{0} is not a number of {1}", quote(text), dtype);
}

} // namespace tftidy::backend
