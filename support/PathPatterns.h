#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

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

  /// As `add`, but a line that never matches in git, such as `./a` or `[a`, adds nothing either.
  void addFromGitignore(llvm::StringRef line);

  /// As `add`, for a pattern that a user gave. It may also be a path as a shell would take it: from
  /// the root, with `..`, or through a link.
  void addFromUser(llvm::StringRef pattern);

  /// An error if a user's pattern is in a notation that would not match what it seems to.
  static llvm::Error validate(llvm::StringRef pattern);

  /// What the last pattern that matches says: false for one with `!`. Nothing if none matches.
  std::optional<bool> verdictOn(llvm::StringRef path, bool isFolder) const;

  /// Whether the file, or else the nearest folder around it that some pattern names, is matched.
  bool covers(llvm::StringRef file) const;

  /// The verdict on `path`, or else on the nearest folder around it that has one.
  std::optional<bool> nearestVerdictOn(llvm::StringRef path, bool isFolder) const;

  /// Every file that is covered is at or below one of these: a path from the folder, or "**/NAME"
  /// for that name anywhere. Nothing if a pattern starts with another wildcard.
  std::optional<std::vector<std::string>> anchors() const;

private:
  struct Pattern {
    std::vector<std::string> parts;
    bool isNegated = false;
    bool isForFolders = false;
    bool startsAtRoot = false;
  };

  std::optional<bool> verdictOnRelative(llvm::StringRef path, bool isFolder) const;

  std::string folder;
  std::vector<Pattern> patterns;
};

} // namespace tftidy
