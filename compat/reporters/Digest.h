#include "support/Messages.h"

namespace tftidy {

inline std::string counted(std::size_t count, llvm::StringRef noun) {
  return pluralize(count, noun);
}

} // namespace tftidy
