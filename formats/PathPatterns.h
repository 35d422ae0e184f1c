#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace tftidy {

/// `path` from the root, without `.` and `..`. Links within it are not followed.
std::string absolutePath(llvm::StringRef path);

/// The way to `path` from `folder`, which may start with `..`. Both are as `absolutePath` gives.
std::string relativePath(llvm::StringRef path, llvm::StringRef folder);

/// Patterns that mean what they would in a `.gitignore` in one folder. Every path here is absolute.
class PathPatterns {
public:
  explicit PathPatterns(std::string folder) : folder(std::move(folder)) {}

  /// A blank line or a comment adds nothing.
  void add(llvm::StringRef line);

  /// What the last pattern that matches says: false for one with `!`. Nothing if none matches.
  std::optional<bool> verdictOn(llvm::StringRef path, bool isFolder) const;

  /// Whether the file, or else the nearest folder around it that some pattern names, is matched.
  bool covers(llvm::StringRef file) const;

private:
  struct Pattern {
    std::vector<std::string> parts;
    bool isNegated = false;
    bool isForFolders = false;
  };

  std::optional<bool> verdictOnRelative(llvm::StringRef path, bool isFolder) const;

  std::string folder;
  std::vector<Pattern> patterns;
};

} // namespace tftidy
