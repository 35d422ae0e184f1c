// Copying a folder to take the place of another. These throw `std::filesystem::filesystem_error`,
// and every path that they are given is canonical.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <filesystem>
#include <optional>

namespace tftidy {

/// Takes a path from the top of a folder.
using NameFilter = llvm::function_ref<bool(const std::filesystem::path &name)>;

bool isInside(const std::filesystem::path &path, const std::filesystem::path &folder);

/// Copies what `source` holds into the folder `copy`. A link stays a link, to the same file.
void copyFolder(const std::filesystem::path &source, const std::filesystem::path &copy,
                NameFilter skips);

/// The first file of `folder`, also behind a link, for which `other` has none of the same name.
std::optional<std::filesystem::path> firstFileOnlyIn(const std::filesystem::path &folder,
                                                     const std::filesystem::path &other,
                                                     NameFilter skips);

/// The first name in `folder`, also behind a link, that is a link into `other`.
std::optional<std::filesystem::path> firstLinkInto(const std::filesystem::path &folder,
                                                   const std::filesystem::path &other);

/// Gives all of `copy` the owners and modes of its namesakes in `old`, and syncs it.
void prepareToReplace(const std::filesystem::path &copy, const std::filesystem::path &old);

} // namespace tftidy
