#include "support/Messages.h"

#include "llvm/ADT/Twine.h"

namespace tftidy {

std::string quote(llvm::StringRef name) {
  constexpr std::size_t longest = 400;
  return ("'" + name.take_front(longest) + (name.size() > longest ? "...'" : "'")).str();
}

std::string pluralize(std::uint64_t number, llvm::StringRef noun) {
  return (llvm::Twine(number) + " " + noun + (number == 1 ? "" : "s")).str();
}

} // namespace tftidy
