#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tensorflow {
enum DataType : int; // NOLINT(performance-enum-size): as formats/proto/tensor.pb.h defines it.
} // namespace tensorflow

namespace tftidy {

/// A tensor as a file holds it. Elements are in row-major order.
struct Array {
  tensorflow::DataType dtype{};
  std::vector<std::int64_t> shape{};
  std::string bytes{};                ///< Little-endian. Empty for `DT_STRING`.
  std::vector<std::string> strings{}; ///< Only for `DT_STRING`.

  bool operator==(const Array &) const = default;
};

/// The size of one element, or 0 for strings, handles, variants and what is not a type.
std::size_t storedElementBytes(tensorflow::DataType dtype);

/// The name of a type for a message, such as "DT_FLOAT". It takes any number.
std::string storedTypeName(tensorflow::DataType dtype);

/// The number of elements, or nothing if no tensor can have this shape. Neither the bytes of a
/// shape that passes nor its strides overflow.
std::optional<std::int64_t> checkedElementCount(llvm::ArrayRef<std::int64_t> shape);

} // namespace tftidy
