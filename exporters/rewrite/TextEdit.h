#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace tftidy {

/// Replaces the bytes from `begin` up to `end` of a text.
struct TextEdit {
  std::size_t begin;
  std::size_t end;
  std::string replacement;
};

/// `edits` are in order, and do not overlap.
std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits);

/// The line ending that `text` uses.
llvm::StringRef newlineOf(llvm::StringRef text);

/// The white space before `offset`, if nothing else is before it on its line.
std::optional<llvm::StringRef> indentAt(llvm::StringRef text, std::size_t offset);

/// `lines`, with `newline` and `indent` in place of each line ending.
std::string reindent(llvm::StringRef lines, llvm::StringRef newline, llvm::StringRef indent);

} // namespace tftidy
