#include "exporters/rewrite/TextEdit.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {

std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits) {
  std::string result;
  result.reserve(text.size());
  std::size_t copied = 0;
  for (const TextEdit &edit : edits) {
    result += text.slice(copied, edit.begin);
    result += edit.replacement;
    copied = std::max(copied, edit.end);
  }
  result += text.substr(copied);
  return result;
}

llvm::StringRef newlineOf(llvm::StringRef text) {
  return text.detectEOL() == "\r\n" ? "\r\n" : "\n";
}

std::optional<llvm::StringRef> indentAt(llvm::StringRef text, std::size_t offset) {
  llvm::StringRef before = text.take_front(offset).rtrim(" \t");
  if (!before.empty() && !before.ends_with("\n"))
    return std::nullopt;
  return text.slice(before.size(), offset);
}

std::string reindent(llvm::StringRef lines, llvm::StringRef newline, llvm::StringRef indent) {
  return llvm::join(llvm::to_vector(llvm::split(lines, '\n')), (newline + indent).str());
}

} // namespace tftidy
