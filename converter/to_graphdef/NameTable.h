#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>

namespace tftidy::to_graphdef {

/// Hands out names that TensorFlow accepts, each once. They live as long as the table.
class NameTable {
public:
  /// Outside functions, a leading underscore is for TensorFlow's own nodes.
  explicit NameTable(bool allowsLeadingUnderscore)
      : allowsLeadingUnderscore(allowsLeadingUnderscore) {}

  /// `wanted` if it is legal and free; otherwise empty.
  llvm::StringRef claimExactly(llvm::StringRef wanted);

  /// `wanted` with `_` for each illegal character, and with a number if that is taken.
  llvm::StringRef claim(const llvm::Twine &wanted);

  /// Takes a name, whether or not it is legal.
  void reserve(llvm::StringRef name) { lastNumberOf.try_emplace(name); }

private:
  std::string legalize(llvm::StringRef name) const;

  bool allowsLeadingUnderscore;
  llvm::StringMap<unsigned> lastNumberOf;
};

} // namespace tftidy::to_graphdef
