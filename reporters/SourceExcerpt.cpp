#include "reporters/SourceExcerpt.h"

#include "reporters/Escape.h"

#include "llvm/Support/Unicode.h"

namespace tftidy {
namespace {

constexpr std::size_t windowBytes = 120;
constexpr std::size_t leadInBytes = 40;

/// Moves `offset` back to the start of its character.
std::size_t characterStart(llvm::StringRef line, std::size_t offset) {
  constexpr std::size_t longestContinuation = 3;
  std::size_t floor = offset - std::min(offset, longestContinuation);
  while (offset > floor && offset < line.size() && continuesCharacter(line[offset]))
    --offset;
  return offset;
}

std::string show(llvm::StringRef part) {
  std::string spaced;
  for (char byte : part)
    spaced += byte == '\t' ? llvm::StringRef("    ") : llvm::StringRef(&byte, 1);
  return printable(spaced);
}

} // namespace

SourceExcerpt excerptAround(llvm::StringRef line, std::uint32_t column) {
  line = line.rtrim();
  std::size_t caret = std::min<std::size_t>(column == 0 ? 0 : column - 1, line.size());
  bool cutsStart = line.size() > windowBytes && caret > leadInBytes;
  std::size_t begin = cutsStart ? characterStart(line, caret - leadInBytes) : 0;
  std::size_t end = characterStart(line, std::min(begin + windowBytes, line.size()));

  std::string opening = begin > 0 ? "..." : "";
  std::string before = opening + show(line.slice(begin, caret));
  int width = llvm::sys::unicode::columnWidthUTF8(before);
  return {opening + show(line.slice(begin, end)) + (end < line.size() ? "..." : ""),
          static_cast<unsigned>(width < 0 ? before.size() : width)};
}

} // namespace tftidy
