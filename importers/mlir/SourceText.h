#pragma once

#include "diagnostics/Finding.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace tftidy {

/// Whole lines of an MLIR file.
struct SourceText {
  llvm::StringRef text;
  std::uint32_t linesBefore = 0;

  /// Where `point`, which is in `text`, lies in the file. This takes linear time.
  Position positionOf(const char *point) const;
};

/// The parts of `file` between lines that hold only `// -----`.
std::vector<SourceText> splitAtMarkers(llvm::StringRef file);

} // namespace tftidy
