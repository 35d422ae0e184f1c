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

std::optional<Severity> parseSeverity(llvm::StringRef name) {
  for (Severity severity : {Severity::Note, Severity::Warning, Severity::Error})
    if (toString(severity) == name)
      return severity;
  return std::nullopt;
}

} // namespace tftidy
