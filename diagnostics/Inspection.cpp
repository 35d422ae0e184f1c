#include "diagnostics/Inspection.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tftidy {

std::string formatShape(const std::optional<std::vector<std::int64_t>> &sizes) {
  auto print = [](std::int64_t size) { return size < 0 ? "?" : std::to_string(size); };
  return sizes ? "[" + llvm::join(llvm::map_to_vector(*sizes, print), ", ") + "]" : "unknown";
}

std::string formatType(const TensorSummary &tensor) {
  return (tensor.isSparse ? "sparse " : "") + (tensor.dtype.empty() ? "any dtype" : tensor.dtype) +
         (tensor.shape ? " " + formatShape(tensor.shape) : " of any shape");
}

} // namespace tftidy
