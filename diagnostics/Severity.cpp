#include "diagnostics/Severity.h"

#include "llvm/Support/ErrorHandling.h"

namespace tftidy {

llvm::StringRef toString(Severity severity) {
  switch (severity) {
  case Severity::Note:
    return "note";
  case Severity::Warning:
    return "warning";
  case Severity::Error:
    return "error";
  }
  llvm_unreachable("unknown severity");
}

} // namespace tftidy
