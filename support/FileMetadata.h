// What a new file needs, beside its content, before it can take the place of an old one.
#pragma once

#include <string>
#include <system_error>

namespace tftidy {

/// Gives `path` the owner and the group of `model`, or as much of that as is allowed.
std::error_code copyOwner(const std::string &model, const std::string &path);

/// Gives `path` the mode and the access control list of `model`. Copy the owner first, as that
/// clears some bits of the mode.
std::error_code copyPermissions(const std::string &model, const std::string &path);

/// True if `path` exists, and its mode lets nobody write to it. That holds for root too.
bool isReadOnly(const std::string &path);

/// Waits until a file's content, or a folder's list of names, is on the disk.
std::error_code syncToDisk(const std::string &path);

} // namespace tftidy
