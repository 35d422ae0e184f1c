#include "formats/SavedModelFolder.h"

#include "formats/ModelFile.h"
#include "formats/OutputFile.h"
#include "formats/Temporary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

#include <cstdio>
#include <fcntl.h>
#include <filesystem>

namespace tftidy {
namespace {

// The calls here throw; `writeSavedModel` catches.
namespace fs = std::filesystem;
using Writer = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

constexpr const char *fingerprintName = "fingerprint.pb";

const char *protobufName(bool isText) { return isText ? "saved_model.pbtxt" : "saved_model.pb"; }

bool isProtobufName(const fs::path &name) {
  return name == protobufName(false) || name == protobufName(true);
}

bool isInside(const fs::path &path, const fs::path &folder) {
  fs::path way = path.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

llvm::Error checkReplaceable(const fs::path &target, const std::optional<fs::path> &source) {
  if (!fs::exists(target) || (fs::is_directory(target) && fs::is_empty(target)))
    return llvm::Error::success();
  if (!savedModelIn(target.string()))
    return llvm::createStringError("it exists and is not a SavedModel");
  if (source && isInside(*source, target))
    return llvm::createStringError("the input is inside it");
  for (const fs::directory_entry &entry : fs::directory_iterator(target)) {
    std::string name = entry.path().filename();
    bool isStandard =
        isProtobufName(name) ||
        llvm::is_contained<llvm::StringRef>(
            {fingerprintName, "variables", "assets", "debug", "keras_metadata.pb"}, name);
    if (!isStandard && !(source && fs::exists(*source / name)))
      return llvm::createStringError("replacing it would delete '" + name + "'");
  }
  return llvm::Error::success();
}

/// A link stays a link. One that leaves the folder is made absolute, so that it still arrives.
void copyLink(const fs::path &link, const fs::path &source, const fs::path &copy) {
  fs::path written = fs::read_symlink(link);
  fs::path absolute = link.parent_path() / written;
  fs::create_symlink(isInside(absolute.lexically_normal(), source) ? written : absolute, copy);
}

void carryOver(const fs::path &source, const fs::path &staging, const fs::path &target,
               bool dropsFingerprint) {
  for (fs::recursive_directory_iterator next(source), end; next != end; ++next) {
    fs::path name = next->path().lexically_relative(source);
    if (next->path() == staging || next->path() == target || isProtobufName(name) ||
        (dropsFingerprint && name == fingerprintName))
      next.disable_recursion_pending();
    else if (next->is_symlink())
      copyLink(next->path(), source, staging / name);
    else if (next->is_directory())
      fs::create_directory(staging / name);
    else if (next->is_regular_file())
      fs::copy_file(next->path(), staging / name);
  }
}

/// Leaves whatever was at `target` at `staging`.
void moveIntoPlace(const fs::path &staging, const fs::path &target) {
  if (!fs::exists(target) || fs::is_empty(target))
    return fs::rename(staging, target);
  if (renameat2(AT_FDCWD, staging.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0)
    return;

  // Some file systems cannot exchange two names.
  Uninterrupted together;
  fs::path aside = staging.string() + "-old";
  fs::rename(target, aside);
  llvm::scope_exit restore([&] { std::ignore = std::rename(aside.c_str(), target.c_str()); });
  fs::rename(staging, target);
  restore.release();
  fs::rename(aside, staging);
}

/// One rename changes the model, so the variables need not be copied.
llvm::Error writeInPlace(const fs::path &folder, const SavedModelOptions &options, Writer write) {
  Uninterrupted together;
  if (llvm::Error error = writeFile((folder / protobufName(options.isText)).string(), write))
    return error;
  fs::remove(folder / protobufName(!options.isText));
  if (options.dropsFingerprint)
    fs::remove(folder / fingerprintName);
  return llvm::Error::success();
}

llvm::Error writeFolder(llvm::StringRef folder, const SavedModelOptions &options, Writer write) {
  fs::path target = fs::weakly_canonical(fs::absolute(folder.str()));
  if (!target.has_filename())
    target = target.parent_path();
  std::optional<fs::path> source;
  if (options.source)
    source = fs::canonical(*options.source);
  if (source == target)
    return writeInPlace(target, options, write);
  if (llvm::Error error = checkReplaceable(target, source))
    return error;

  Temporary temporary(target.string());
  fs::path staging = temporary.path();
  fs::create_directory(staging);
  if (source)
    carryOver(*source, staging, target, options.dropsFingerprint);
  if (llvm::Error error = writeDirectly((staging / protobufName(options.isText)).string(), write))
    return error;
  moveIntoPlace(staging, target);
  return llvm::Error::success();
}

} // namespace

std::optional<std::string> savedModelFolderOf(llvm::StringRef file) {
  fs::path path = file.str();
  if (!isProtobufName(path.filename()))
    return std::nullopt;
  return path.has_parent_path() ? path.parent_path().string() : ".";
}

llvm::Error writeSavedModel(llvm::StringRef folder, const SavedModelOptions &options,
                            Writer write) {
  std::string cause;
  try {
    cause = llvm::toString(writeFolder(folder, options, write));
  } catch (const fs::filesystem_error &error) {
    cause = error.code().message();
    if (options.source && error.code() == std::errc::permission_denied)
      cause += " at '" + error.path1().string() + "'";
  }
  if (cause.empty())
    return llvm::Error::success();
  if (llvm::StringRef(cause).starts_with("cannot write"))
    return llvm::createStringError(cause);
  return llvm::createStringError("cannot write '" + folder + "': " + cause);
}

} // namespace tftidy
