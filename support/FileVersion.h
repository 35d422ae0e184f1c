#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"

namespace tftidy {

/// Which file a path led to at one time, and what was in it then.
class FileVersion {
public:
  /// It is empty unless `path` leads to a regular file.
  static FileVersion of(llvm::StringRef path);

  /// True if `path` still leads to the same file, and that has since been written to.
  bool wasOverwrittenAt(llvm::StringRef path) const;

  bool operator==(const FileVersion &) const = default;

private:
  llvm::sys::fs::UniqueID identity{0, 0};
  std::uint64_t size = 0;
  llvm::sys::TimePoint<> modified;
};

} // namespace tftidy
