#include "formats/Array.h"

#include "formats/Limits.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace tftidy {

std::size_t storedElementBytes(tensorflow::DataType dtype) {
  using namespace tensorflow;
  switch (dtype) {
  case DT_BOOL:
  case DT_INT8:
  case DT_UINT8:
  case DT_QINT8:
  case DT_QUINT8:
    return 1;
  case DT_INT16:
  case DT_UINT16:
  case DT_QINT16:
  case DT_QUINT16:
  case DT_HALF:
  case DT_BFLOAT16:
    return 2;
  case DT_INT32:
  case DT_UINT32:
  case DT_QINT32:
  case DT_FLOAT:
    return 4;
  case DT_INT64:
  case DT_UINT64:
  case DT_DOUBLE:
  case DT_COMPLEX64:
    return 8;
  case DT_COMPLEX128:
    return 16;
  default:
    // Floats and integers of at most eight bits take a byte each.
    return dtype >= DT_FLOAT8_E5M2 && dtype <= DT_FLOAT4_E2M1FN ? 1 : 0;
  }
}

std::string storedTypeName(tensorflow::DataType dtype) {
  if (!tensorflow::DataType_IsValid(dtype))
    return "number " + std::to_string(dtype);
  return tensorflow::DataType_Name(dtype);
}

std::optional<std::int64_t> checkedElementCount(llvm::ArrayRef<std::int64_t> shape) {
  if (shape.size() > limits::tensorRank)
    return std::nullopt;
  std::int64_t count = 1;
  for (std::int64_t size : shape)
    if (size < 0 || llvm::MulOverflow(count, std::max<std::int64_t>(size, 1), count) ||
        count > limits::tensorElements)
      return std::nullopt;
  return llvm::is_contained(shape, 0) ? 0 : count;
}

} // namespace tftidy
