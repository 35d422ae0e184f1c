#pragma once

#include "llvm/ADT/StringRef.h"

namespace tftidy {

/// Cuts MLIR text into rough tokens, for what must be done before MLIR's parser sees it. A token
/// is a string with its quotes, a word with any `%@#!^` before it, `->`, `<=`, or one character.
class Scanner {
public:
  explicit Scanner(llvm::StringRef text) : rest(text) {}

  /// Empty at the end of the text.
  llvm::StringRef next();
  llvm::StringRef peek() const { return Scanner(*this).next(); }

private:
  void skipSpaceAndComments();

  llvm::StringRef rest;
};

} // namespace tftidy
