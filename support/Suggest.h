#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace tftidy {

/// How many edits still count as a typo in `name`.
inline unsigned typoLimit(llvm::StringRef name) {
  return std::min<std::size_t>(name.size() / 4, 2);
}

/// The first of the candidates with the least edit distance from `name`, ignoring case, if that is
/// at most `mostEdits`.
std::optional<llvm::StringRef>
nearestName(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> candidates, unsigned mostEdits);

/// As `nearestName`, or else the first candidate that contains `name`.
std::optional<llvm::StringRef> nearestOrLongerName(llvm::StringRef name,
                                                   llvm::ArrayRef<llvm::StringRef> candidates,
                                                   unsigned mostEdits);

/// "; did you mean 'name'?", to end a message with; empty if there is no name.
std::string didYouMean(std::optional<llvm::StringRef> name);

} // namespace tftidy
