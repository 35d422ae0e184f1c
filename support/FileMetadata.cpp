#include "support/FileMetadata.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Error.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace tftidy {

static std::error_code resultOf(int status) {
  return status == 0 ? std::error_code() : llvm::errnoAsErrorCode();
}

std::error_code copyOwner(const std::string &model, const std::string &path) {
  struct stat old{};
  if (stat(model.c_str(), &old) != 0)
    return llvm::errnoAsErrorCode();
  // Anyone may choose among their own groups, but only root may give a file away.
  constexpr auto unchanged = static_cast<uid_t>(-1);
  if (std::error_code failure = resultOf(chown(path.c_str(), unchanged, old.st_gid)))
    return failure;
  return resultOf(chown(path.c_str(), old.st_uid, unchanged));
}

std::error_code copyPermissions(const std::string &model, const std::string &path) {
  struct stat old{};
  if (stat(model.c_str(), &old) != 0 || chmod(path.c_str(), old.st_mode & ALLPERMS) != 0)
    return llvm::errnoAsErrorCode();
  constexpr const char *key = "system.posix_acl_access";
  std::vector<char> list(XATTR_SIZE_MAX);
  ssize_t size = getxattr(model.c_str(), key, list.data(), list.size());
  return resultOf(size > 0 ? setxattr(path.c_str(), key, list.data(), size, 0) : 0);
}

bool isReadOnly(const std::string &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
}

std::error_code syncToDisk(const std::string &path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return llvm::errnoAsErrorCode();
  llvm::scope_exit release([&] { close(file); });
  // EINVAL is from a file system that has nothing to sync.
  return fsync(file) == 0 || errno == EINVAL ? std::error_code() : llvm::errnoAsErrorCode();
}

} // namespace tftidy
