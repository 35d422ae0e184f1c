#include "support/FolderCopy.h"

#include "support/FileMetadata.h"

#include <set>

namespace tftidy {
namespace {

namespace fs = std::filesystem;

/// Where a link leads in the end; for one that leads nowhere, where it points.
fs::path destinationOf(const fs::path &link) {
  std::error_code failure;
  fs::path real = fs::canonical(link, failure);
  return failure ? (link.parent_path() / fs::read_symlink(link)).lexically_normal() : real;
}

void copyLink(const fs::path &link, const fs::path &source, const fs::path &copy) {
  fs::path destination = destinationOf(link);
  fs::create_symlink(isInside(destination, source)
                         ? destination.lexically_relative(link.parent_path())
                         : destination,
                     copy);
}

/// Follows links, but enters each folder once, and none that is around `folder`.
std::optional<fs::path> findThroughLinks(const fs::path &folder, NameFilter skips,
                                         NameFilter isWanted) {
  std::set<fs::path> entered;
  for (fs::recursive_directory_iterator
           next(folder, fs::directory_options::follow_directory_symlink),
       end;
       next != end; ++next) {
    fs::path name = next->path().lexically_relative(folder);
    bool isSkipped = skips(name);
    if (!isSkipped && isWanted(name))
      return name;
    std::error_code leadsNowhere;
    fs::path real = fs::canonical(next->path(), leadsNowhere);
    if (isSkipped || leadsNowhere || isInside(folder, real) || !entered.insert(real).second)
      next.disable_recursion_pending();
  }
  return std::nullopt;
}

void raiseIf(std::error_code failure, const fs::path &path) {
  if (failure)
    throw fs::filesystem_error("", path, failure);
}

} // namespace

bool isInside(const fs::path &path, const fs::path &folder) {
  fs::path way = path.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

void copyFolder(const fs::path &source, const fs::path &copy, NameFilter skips) {
  for (fs::recursive_directory_iterator next(source), end; next != end; ++next) {
    fs::path name = next->path().lexically_relative(source);
    if (skips(name)) {
      next.disable_recursion_pending();
    } else if (next->is_symlink()) {
      copyLink(next->path(), source, copy / name);
    } else if (next->is_directory()) {
      fs::create_directory(copy / name, next->path());
      fs::permissions(copy / name, fs::perms::owner_all, fs::perm_options::add);
    } else if (next->is_regular_file()) {
      fs::copy_file(next->path(), copy / name);
    }
  }
}

std::optional<fs::path> firstFileOnlyIn(const fs::path &folder, const fs::path &other,
                                        NameFilter skips) {
  std::error_code ignored; // What cannot be reached has a type of its own.
  auto isSkippedOrShared = [&](const fs::path &name) {
    return skips(name) || fs::equivalent(folder / name, other / name, ignored);
  };
  return findThroughLinks(folder, isSkippedOrShared, [&](const fs::path &name) {
    fs::file_type type = fs::status(folder / name, ignored).type();
    if (type == fs::file_type::directory && !fs::is_symlink(folder / name))
      return false;
    return type == fs::file_type::fifo || type == fs::file_type::socket ||
           type != fs::status(other / name, ignored).type() ||
           !fs::exists(fs::symlink_status(other / name, ignored));
  });
}

std::optional<fs::path> firstLinkInto(const fs::path &folder, const fs::path &other) {
  return findThroughLinks(
      folder, [&](const fs::path &name) { return folder / name == other; },
      [&](const fs::path &name) {
        return fs::is_symlink(folder / name) && isInside(destinationOf(folder / name), other);
      });
}

void prepareToReplace(const fs::path &copy, const fs::path &old) {
  auto prepare = [&](const fs::path &path) {
    fs::path namesake = old / path.lexically_relative(copy);
    raiseIf(syncToDisk(path), path);
    if (std::error_code ignored; fs::status(namesake, ignored).type() == fs::status(path).type()) {
      std::ignore = copyOwner(namesake, path);
      raiseIf(copyPermissions(namesake, path), namesake);
    }
  };
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(copy))
    if (!entry.is_symlink())
      prepare(entry.path());
  prepare(copy);
}

} // namespace tftidy
