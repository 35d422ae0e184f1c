#include "formats/SavedModelFolder.h"

#include "formats/ModelFile.h"
#include "support/FileMetadata.h"
#include "support/FolderCopy.h"
#include "support/OutputFile.h"
#include "support/Temporary.h"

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
  fs::path unpacked = name.extension() == ".gz" ? name.parent_path() / name.stem() : name;
  return unpacked == protobufName(false) || unpacked == protobufName(true);
}

bool isVacant(const fs::path &target) {
  return !fs::exists(target) || (fs::is_directory(target) && fs::is_empty(target));
}

/// Each file of `target` must be written anew or have a namesake that is carried over, except for
/// the protobuf that is replaced and the hash of that.
llvm::Error checkNothingIsLost(const fs::path &target, const fs::path &source, bool isText) {
  if (isInside(source, target))
    return llvm::createStringError("the input is inside it");
  if (std::optional<fs::path> link = firstLinkInto(source, target))
    return llvm::createStringError("the input's '" + link->string() + "' is a link into it");

  fs::path loaded = fs::path(savedModelIn(target.string()).value_or("")).filename();
  auto isSuperseded = [&](const fs::path &name) {
    return name == loaded || name == protobufName(isText) || name == fingerprintName;
  };
  std::optional<fs::path> lost = firstFileOnlyIn(target, source, isSuperseded);
  for (const fs::directory_entry &entry : fs::directory_iterator(target)) {
    fs::path name = entry.path().filename();
    if (isProtobufName(name) && !isSuperseded(name))
      lost = name;
  }
  if (lost)
    return llvm::createStringError("replacing it would delete '" + lost->string() +
                                   "'; remove that first, or write to another folder");
  return llvm::Error::success();
}

llvm::Error checkReplaceable(const fs::path &target, const SavedModelOptions &options) {
  if (isVacant(target))
    return llvm::Error::success();
  std::optional<std::string> protobuf = savedModelIn(target.string());
  if (!protobuf)
    return llvm::createStringError("it exists and is not a SavedModel");
  if (isReadOnly(target) || isReadOnly(*protobuf))
    return llvm::createStringError("it is read-only");
  return options.source ? checkNothingIsLost(target, fs::canonical(*options.source), options.isText)
                        : llvm::Error::success();
}

void carryOver(const fs::path &source, const fs::path &staging, const fs::path &target,
               bool dropsFingerprint) {
  // The copy is no more open to others than its source.
  fs::permissions(staging, fs::status(source).permissions() | fs::perms::owner_all);
  copyFolder(source, staging, [&](const fs::path &name) {
    return source / name == staging || source / name == target || isProtobufName(name) ||
           (dropsFingerprint && name == fingerprintName);
  });
}

/// Leaves whatever was at `target` at `staging`.
void moveIntoPlace(const fs::path &staging, const fs::path &target) {
  if (isVacant(target))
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
llvm::Error replaceProtobuf(const fs::path &folder, const SavedModelOptions &options,
                            Writer write) {
  std::string path = folder / protobufName(options.isText);
  llvm::Expected<StagedFile> file = fs::exists(fs::symlink_status(path))
                                        ? StagedFile::rewrite(path, FileVersion::of(path), write)
                                        : StagedFile::write(path, write);
  if (!file)
    return file.takeError();
  Uninterrupted together;
  if (llvm::Error error = file->commit())
    return error;
  if (options.isText) // TensorFlow would load the binary form instead.
    fs::remove(folder / protobufName(false));
  if (options.dropsFingerprint || !options.source)
    fs::remove(folder / fingerprintName);
  return llvm::Error::success();
}

llvm::Error writeFolder(llvm::StringRef folder, const SavedModelOptions &options, Writer write) {
  fs::path target = fs::weakly_canonical(fs::absolute(followLinks(folder)));
  if (!target.has_filename())
    target = target.parent_path();
  if (options.source && fs::canonical(*options.source) == target)
    return replaceProtobuf(target, options, write);
  if (llvm::Error error = checkReplaceable(target, options))
    return error;
  if (!options.source && !isVacant(target))
    return replaceProtobuf(target, options, write);

  Temporary temporary(target.string());
  fs::path staging = temporary.path();
  fs::create_directory(staging);
  if (options.source)
    carryOver(fs::canonical(*options.source), staging, target, options.dropsFingerprint);
  if (llvm::Error error = writeDirectly((staging / protobufName(options.isText)).string(), write))
    return error;
  prepareToReplace(staging, target);

  // The copy may have taken long enough for something else to write there.
  if (!options.source && !isVacant(target))
    return llvm::createStringError("something else wrote to it meanwhile");
  if (llvm::Error error = checkReplaceable(target, options))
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
