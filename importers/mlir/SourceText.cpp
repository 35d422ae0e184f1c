#include "importers/mlir/SourceText.h"

using llvm::StringRef;

namespace tftidy {

Position SourceText::positionOf(const char *point) const {
  StringRef before = text.take_front(point - text.begin());
  size_t lineStart = before.rfind('\n') + 1;
  return {static_cast<uint32_t>(linesBefore + before.count('\n') + 1),
          static_cast<uint32_t>(before.size() - lineStart + 1)};
}

std::vector<SourceText> splitAtMarkers(StringRef file) {
  std::vector<SourceText> parts{{file, 0}};
  uint32_t lines = 0;
  for (StringRef rest = file; !rest.empty();) {
    auto [line, next] = rest.split('\n');
    ++lines;
    if (line.trim() == "// -----") {
      parts.back().text = parts.back().text.drop_back(rest.size());
      parts.push_back({next, lines});
    }
    rest = next;
  }
  return parts;
}

} // namespace tftidy
