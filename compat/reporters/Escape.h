#include "support/JsonOutput.h"

namespace tftidy {

struct JsonString {
  llvm::StringRef text;
};

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &os, JsonString string) {
  json::writeLine(os, string.text);
  return os;
}

inline void writeOrNull(llvm::raw_ostream &os, llvm::StringRef text) {
  json::writeLine(os, json::orNull(text));
}

} // namespace tftidy
