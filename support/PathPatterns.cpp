#include "support/PathPatterns.h"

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

llvm::StringRef trimmed(llvm::StringRef line) {
  line.consume_back("\r");
  while (line.ends_with(" ") && !line.ends_with("\\ "))
    line = line.drop_back();
  return line;
}

bool hasOpenBracket(llvm::StringRef pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\') {
      ++at;
    } else if (pattern[at] == '[') {
      // A bracket that comes first in the set is a member of it.
      bool isNegated = pattern.substr(at + 1).find_first_of("!^") == 0;
      at = pattern.find(']', at + (isNegated ? 3 : 2));
      if (at == llvm::StringRef::npos)
        return true;
    }
  }
  return false;
}

std::string realPath(llvm::StringRef path) {
  llvm::SmallString<128> real;
  return fs::real_path(path, real) ? path.str() : std::string(real);
}

/// A pattern that matches only `path`.
std::string escaped(llvm::StringRef path) {
  std::string pattern;
  for (char c : path) {
    if (llvm::StringRef("*?[\\").contains(c))
      pattern += '\\';
    pattern += c;
  }
  return pattern;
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
  std::string from = realPath(folder);
  std::string to =
      realPath(llvm::sys::path::parent_path(path)) + "/" + llvm::sys::path::filename(path).str();
  auto up = partsOf(from);
  auto down = partsOf(to);
  auto [firstUp, firstDown] = std::ranges::mismatch(up, down);
  llvm::SmallVector<llvm::StringRef> way(up.end() - firstUp, "..");
  way.append(firstDown, down.end());
  return llvm::join(way, "/");
}

void PathPatterns::add(llvm::StringRef line) {
  line = trimmed(line);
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

void PathPatterns::addFromGitignore(llvm::StringRef line) {
  llvm::StringRef pattern = trimmed(line);
  pattern.consume_front("!");
  if (!pattern.starts_with("./") && !pattern.contains("//") && !hasOpenBracket(pattern))
    add(line);
}

void PathPatterns::addFromUser(llvm::StringRef pattern) {
  add(pattern);
  pattern = trimmed(pattern);
  llvm::StringRef sign = pattern.consume_front("!") ? "!" : "";
  if (!pattern.rtrim('/').contains('/') && !llvm::is_contained({".", ".."}, pattern.rtrim('/')))
    return;

  // What comes before the first wildcard is a path, which can be spelt in several ways.
  std::size_t wildcard = pattern.find_first_of("*?[\\");
  llvm::StringRef start = wildcard == llvm::StringRef::npos
                              ? pattern.rtrim('/')
                              : pattern.take_front(pattern.rfind('/', wildcard) + 1);
  std::string rest = pattern.drop_front(start.size()).str();
  std::string path = absolutePath(folder + "/" + start.str());
  if (start.starts_with("/") && !fs::exists(path))
    path = absolutePath(start);

  // The last name of the pattern is not followed: to exclude a link is not to exclude its target.
  std::string real = wildcard != llvm::StringRef::npos
                         ? realPath(path)
                         : realPath(llvm::sys::path::parent_path(path)) + "/" +
                               llvm::sys::path::filename(path).str();
  for (const std::string &way : {relativePath(path, folder), relativePath(real, realPath(folder))})
    add(sign.str() + (way.empty() && wildcard == llvm::StringRef::npos
                          ? "/*"
                          : "/" + escaped(way) + (rest.empty() ? "" : "/") + rest));
  // A wildcard above the folder may stand for the folder's own name, which a relative path lacks.
  if (wildcard != llvm::StringRef::npos && relativePath(path, folder).starts_with("..")) {
    add(sign.str() + escaped(real) + "/" + rest);
    patterns.back().startsAtRoot = true;
  }
}

llvm::Error PathPatterns::validate(llvm::StringRef pattern) {
  auto refuse = [&](llvm::StringRef why) {
    return llvm::createStringError("the pattern '" + pattern + "' " + why);
  };
  llvm::StringRef rest = trimmed(pattern);
  if (rest.starts_with("#"))
    return refuse("is a comment; write '\\#' for a name that starts with '#'");
  rest.consume_front("!");
  if (rest.trim('/').empty())
    return refuse("names nothing");
  if (rest.starts_with(" "))
    return refuse("starts with a space; write '\\ ' if a name does");
  if (llvm::any_of(llvm::drop_begin(partsOf(rest.substr(rest.find_first_of("*?[")))),
                   [](llvm::StringRef part) { return part == "." || part == ".."; }))
    return refuse("has '.' or '..' after a wildcard");
  if (rest.starts_with("~/"))
    return refuse("starts with '~', which is not expanded; write the path out");
  if (rest.split('{').second.split('}').first.contains(',') && rest.contains('}'))
    return refuse("has braces, which are not expanded; give each name a pattern of its own");
  for (std::size_t at = 0; (at = rest.find('\\', at)) != llvm::StringRef::npos; at += 2)
    if (rest.substr(at + 1).find_first_of("#![] ") != 0)
      return refuse("has a backslash; write '/' between folders, and '[*]' for a plain '*'");
  return llvm::Error::success();
}

std::optional<bool> PathPatterns::verdictOn(llvm::StringRef path, bool isFolder) const {
  return patterns.empty() ? std::nullopt : verdictOnRelative(relativePath(path, folder), isFolder);
}

bool PathPatterns::covers(llvm::StringRef file) const {
  return nearestVerdictOn(file, /*isFolder=*/false).value_or(false);
}

std::optional<bool> PathPatterns::nearestVerdictOn(llvm::StringRef path, bool isFolder) const {
  if (patterns.empty())
    return std::nullopt;
  std::string relative = relativePath(path, folder);
  for (path = relative; !path.empty(); path = llvm::sys::path::parent_path(path))
    if (std::optional<bool> verdict = verdictOnRelative(path, isFolder || path != relative))
      return verdict;
  return std::nullopt;
}

std::optional<std::vector<std::string>> PathPatterns::anchors() const {
  auto isPlain = [](const std::string &part) {
    return part.find_first_of("*?[\\") == std::string::npos;
  };
  std::vector<std::string> paths;
  for (const Pattern &pattern : patterns) {
    if (pattern.isNegated)
      continue;
    llvm::ArrayRef<std::string> parts = pattern.parts;
    bool isAnywhere = parts.size() > 1 && parts[0] == anyFolders && isPlain(parts[1]);
    parts = isAnywhere ? parts.take_front(2) : parts.take_while(isPlain);
    if (parts.empty() || pattern.startsAtRoot)
      return std::nullopt;
    paths.push_back(llvm::join(parts, "/"));
  }
  return paths;
}

std::optional<bool> PathPatterns::verdictOnRelative(llvm::StringRef path, bool isFolder) const {
  auto namesIn = [](llvm::StringRef way) { return llvm::to_vector_of<std::string>(partsOf(way)); };
  auto names = namesIn(path);
  for (const Pattern &pattern : llvm::reverse(patterns))
    if ((isFolder || !pattern.isForFolders) &&
        (pattern.startsAtRoot
             ? matches(pattern.parts, namesIn(absolutePath(realPath(folder) + "/" + path.str())))
             : matches(pattern.parts, names)))
      return !pattern.isNegated;
  return std::nullopt;
}

} // namespace tftidy
