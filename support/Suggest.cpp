#include "support/Suggest.h"

#include "support/Messages.h"

namespace tftidy {

std::optional<llvm::StringRef>
nearestName(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> candidates, unsigned mostEdits) {
  std::optional<llvm::StringRef> nearest;
  unsigned fewestEdits = mostEdits + 1;
  for (llvm::StringRef candidate : candidates) {
    unsigned edits =
        name.edit_distance_insensitive(candidate, /*AllowReplacements=*/true, fewestEdits);
    if (edits < fewestEdits) {
      fewestEdits = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::optional<llvm::StringRef> nearestOrLongerName(llvm::StringRef name,
                                                   llvm::ArrayRef<llvm::StringRef> candidates,
                                                   unsigned mostEdits) {
  if (std::optional<llvm::StringRef> nearest = nearestName(name, candidates, mostEdits))
    return nearest;
  for (llvm::StringRef candidate : candidates)
    if (candidate.contains(name))
      return candidate;
  return std::nullopt;
}

std::string didYouMean(std::optional<llvm::StringRef> name) {
  return name ? "; did you mean " + quote(*name) + "?" : "";
}

} // namespace tftidy
