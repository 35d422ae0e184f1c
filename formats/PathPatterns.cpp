#include "formats/PathPatterns.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral anyFolders = "**";

llvm::SmallVector<llvm::StringRef> partsOf(llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef> parts;
  path.split(parts, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return parts;
}

/// Only the last `**` ever needs to take more, so this never backtracks far.
bool matches(llvm::ArrayRef<std::string> pattern, llvm::ArrayRef<std::string> names) {
  std::optional<std::pair<decltype(pattern), decltype(names)>> retry;
  while (!names.empty()) {
    if (!pattern.empty() && pattern.front() == anyFolders) {
      pattern.consume_front();
      retry = {pattern, names};
    } else if (!pattern.empty() &&
               fnmatch(pattern.front().c_str(), names.front().c_str(), 0) == 0) {
      pattern.consume_front();
      names.consume_front();
    } else if (retry) {
      retry->second.consume_front();
      std::tie(pattern, names) = *retry;
    } else {
      return false;
    }
  }
  return llvm::all_of(pattern, [](const std::string &part) { return part == anyFolders; });
}

} // namespace

std::string absolutePath(llvm::StringRef path) {
  llvm::SmallString<128> full = path;
  // The shell's name for the working folder may go through a link, where `..` leads elsewhere.
  if (llvm::SmallString<128> here; !path.starts_with("/") && !fs::real_path(".", here))
    llvm::sys::path::make_absolute(here, full);
  llvm::sys::path::remove_dots(full, /*remove_dot_dot=*/true);
  return std::string(full);
}

std::string relativePath(llvm::StringRef path, llvm::StringRef folder) {
  if (llvm::StringRef rest = path; rest.consume_front(folder.rtrim('/')) && rest.consume_front("/"))
    return rest.str();

  // The two may only seem apart, because one is spelt through a link.
  auto resolve = [](llvm::StringRef name) {
    llvm::SmallString<128> real;
    return fs::real_path(name, real) ? name.str() : std::string(real);
  };
  std::string from = resolve(folder);
  std::string to =
      resolve(llvm::sys::path::parent_path(path)) + "/" + llvm::sys::path::filename(path).str();
  auto up = partsOf(from);
  auto down = partsOf(to);
  auto [firstUp, firstDown] = std::ranges::mismatch(up, down);
  llvm::SmallVector<llvm::StringRef> way(up.end() - firstUp, "..");
  way.append(firstDown, down.end());
  return llvm::join(way, "/");
}

void PathPatterns::add(llvm::StringRef line) {
  line.consume_back("\r");
  while (line.ends_with(" ") && !line.ends_with("\\ "))
    line = line.drop_back();
  if (line.starts_with("#"))
    return;

  Pattern pattern;
  pattern.isNegated = line.consume_front("!");
  pattern.isForFolders = line.consume_back("/");
  if (line.empty())
    return;
  if (!line.contains('/'))
    pattern.parts.emplace_back(anyFolders);
  line.consume_front("./");
  for (llvm::StringRef part : partsOf(line))
    pattern.parts.emplace_back(part);
  if (line.ends_with("/**")) // It matches what is inside a folder, and not the folder.
    pattern.parts.emplace_back("*");
  patterns.push_back(std::move(pattern));
}

std::optional<bool> PathPatterns::verdictOn(llvm::StringRef path, bool isFolder) const {
  return patterns.empty() ? std::nullopt : verdictOnRelative(relativePath(path, folder), isFolder);
}

bool PathPatterns::covers(llvm::StringRef file) const {
  if (patterns.empty())
    return false;
  std::string relative = relativePath(file, folder);
  for (llvm::StringRef path = relative; !path.empty(); path = llvm::sys::path::parent_path(path))
    if (std::optional<bool> verdict = verdictOnRelative(path, path != relative))
      return *verdict;
  return false;
}

std::optional<bool> PathPatterns::verdictOnRelative(llvm::StringRef path, bool isFolder) const {
  auto names = llvm::to_vector_of<std::string>(partsOf(path));
  for (const Pattern &pattern : llvm::reverse(patterns))
    if ((isFolder || !pattern.isForFolders) && matches(pattern.parts, names))
      return !pattern.isNegated;
  return std::nullopt;
}

} // namespace tftidy
