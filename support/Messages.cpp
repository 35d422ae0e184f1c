#include "support/Messages.h"

#include "llvm/ADT/Twine.h"

namespace tftidy {

std::string quote(llvm::StringRef name) {
  return ("'" + name.take_front(longestQuotedName) +
          (name.size() > longestQuotedName ? "...'" : "'"))
      .str();
}

std::string pluralize(std::uint64_t number, llvm::StringRef noun) {
  return (llvm::Twine(number) + " " + noun + (number == 1 ? "" : "s")).str();
}

} // namespace tftidy
