#pragma once

#include "diagnostics/Finding.h"
#include "formats/ModelFile.h"

namespace tftidy {

/// `tf-tidy: ignore[GLOB, ...]` or `tf-tidy: ignore-file[GLOB, ...]`, at the start of a comment.
struct SuppressionComment {
  Position position;
  llvm::SmallVector<llvm::StringRef, 1> globs;
  /// The lines that it covers. Line 0 holds the findings about the file as a whole.
  std::uint32_t firstLine = 0;
  std::uint32_t lastLine = 0;
  llvm::StringRef fault; ///< Why it cannot be understood. It then has no globs.
};

/// In the order of the text, which they point into.
std::vector<SuppressionComment> suppressionCommentsOf(const ModelFile &file);

} // namespace tftidy
