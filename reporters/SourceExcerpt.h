#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace tftidy {

/// A line of a file, made fit to show in a terminal.
struct SourceExcerpt {
  std::string text;
  unsigned caretIndent = 0; ///< The terminal columns before the place of interest.
};

/// The part of `line` around byte `column`, which counts from 1. The line may be of any length.
SourceExcerpt excerptAround(llvm::StringRef line, std::uint32_t column);

} // namespace tftidy
