#include "support/OutputFile.h"

#include "support/FileMetadata.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <unistd.h>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;
using Writer = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

/// The descriptor of this process that `path` stands for, as `/proc/self/fd/1` does.
std::optional<int> descriptorAt(const std::filesystem::path &path) {
  int descriptor = 0;
  if (llvm::to_integer(path.filename().string(), descriptor, 10) &&
      fs::equivalent(path.parent_path().string(), "/proc/self/fd"))
    return descriptor;
  return std::nullopt;
}

llvm::Error fillAndFlush(llvm::raw_fd_ostream &stream, Writer write) {
  llvm::Error error = write(stream);
  std::error_code failure = finishWriting(stream);
  // What is copied straight from a mapped file is read by the kernel, which raises no signal.
  if (!error && failure == std::errc::bad_address)
    return llvm::createStringError("the input was cut short while it was being read");
  return error ? std::move(error) : llvm::errorCodeToError(failure);
}

llvm::Error fillAndClose(llvm::raw_fd_ostream &stream, Writer write) {
  llvm::Error error = fillAndFlush(stream, write);
  stream.close();
  std::error_code failure = finishWriting(stream);
  return error ? std::move(error) : llvm::errorCodeToError(failure);
}

llvm::Error createLike(const std::string &model, const std::string &path, Writer write) {
  bool replaces = fs::exists(model);
  int descriptor = -1;
  if (std::error_code failure = fs::openFileForWrite(
          path, descriptor, fs::CD_CreateNew, fs::OF_None,
          replaces ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write))
    return llvm::errorCodeToError(failure);
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  if (llvm::Error error = fillAndClose(stream, write))
    return error;
  if (replaces) {
    std::ignore = copyOwner(model, path); // Only `rewrite` insists on it.
    if (std::error_code failure = copyPermissions(model, path))
      return llvm::errorCodeToError(failure);
  }
  return llvm::errorCodeToError(syncToDisk(path));
}

llvm::Error cannotWrite(llvm::StringRef path, const llvm::Twine &cause) {
  return llvm::createStringError("cannot write '" + path + "': " + cause);
}

llvm::Error naming(llvm::StringRef path, llvm::Error error) {
  return error ? cannotWrite(path, llvm::toString(std::move(error))) : std::move(error);
}

} // namespace

std::error_code finishWriting(llvm::raw_fd_ostream &stream) {
  stream.flush();
  std::error_code failure = stream.error();
  stream.clear_error(); // Or the stream's destructor would abort.
  return failure;
}

std::string followLinks(llvm::StringRef path) {
  constexpr int mostLinks = 40; // As in Linux.
  std::filesystem::path end = path.str();
  for (int count = 0; count < mostLinks && !descriptorAt(end); ++count) {
    std::error_code notALink;
    std::filesystem::path next = std::filesystem::read_symlink(end, notALink);
    if (notALink)
      break;
    end = end.parent_path() / next;
  }
  return end;
}

llvm::Error writeDirectly(llvm::StringRef path, Writer write) {
  // To open it again would empty a file that the shell appends to.
  if (std::optional<int> descriptor = descriptorAt(followLinks(path))) {
    llvm::raw_fd_ostream stream(*descriptor, /*shouldClose=*/false);
    return fillAndFlush(stream, write);
  }
  std::error_code failure;
  llvm::raw_fd_ostream stream(path, failure);
  return failure ? llvm::errorCodeToError(failure) : fillAndClose(stream, write);
}

bool isSpecialFile(llvm::StringRef path) {
  fs::file_status status;
  return (!fs::status(path, status) && !fs::is_regular_file(status)) ||
         descriptorAt(followLinks(path));
}

StagedFile::StagedFile(llvm::StringRef path)
    : path(path), target(followLinks(path)), temporary(std::make_unique<Temporary>(target)) {}

llvm::Expected<StagedFile> StagedFile::write(llvm::StringRef path, Writer fill) {
  StagedFile file(path);
  if (isSpecialFile(path) || fs::is_symlink_file(file.target))
    return cannotWrite(path, "it is not a regular file, so it cannot be replaced");
  if (isReadOnly(file.target))
    return cannotWrite(path, "it is read-only");
  if (llvm::Error error = createLike(file.target, file.temporaryPath(), fill))
    return naming(path, std::move(error));
  return file;
}

llvm::Expected<StagedFile> StagedFile::rewrite(llvm::StringRef path, const FileVersion &read,
                                               Writer fill) {
  if (fs::is_symlink_file(path))
    return cannotWrite(path, "it is a link to '" + followLinks(path) +
                                 "', which other models may share; name that file itself, or "
                                 "write the result elsewhere");
  llvm::Expected<StagedFile> file = write(path, fill);
  if (!file)
    return file;
  file->expected = read;
  if (llvm::Error error = file->checkTarget())
    return error;
  if (std::error_code failure = copyOwner(file->target, file->temporaryPath()))
    return cannotWrite(path, "its owner and group cannot be kept: " + failure.message());
  if (access(file->target.c_str(), W_OK) != 0)
    return cannotWrite(path, "it is read-only");
  return file;
}

llvm::Error StagedFile::checkTarget() const {
  if (expected && FileVersion::of(target) != *expected)
    return cannotWrite(path, "it was changed or replaced after it was read; run the command again");
  return llvm::Error::success();
}

llvm::Error StagedFile::commit() {
  if (llvm::Error error = checkTarget())
    return error;
  return naming(path, llvm::errorCodeToError(fs::rename(temporaryPath(), target)));
}

llvm::Error writeFile(llvm::StringRef path, Writer write) {
  if (isSpecialFile(path))
    return naming(path, writeDirectly(path, write));
  llvm::Expected<StagedFile> file = StagedFile::write(path, write);
  return file ? file->commit() : file.takeError();
}

llvm::Error rewriteFile(llvm::StringRef path, const FileVersion &read, Writer write) {
  llvm::Expected<StagedFile> file = StagedFile::rewrite(path, read, write);
  return file ? file->commit() : file.takeError();
}

llvm::Error replaceFiles(llvm::ArrayRef<FileContent> files) {
  std::vector<StagedFile> staged;
  for (const FileContent &file : files) {
    auto write = [&](llvm::raw_ostream &os) {
      os << file.content;
      return llvm::Error::success();
    };
    if (isSpecialFile(file.path)) {
      if (llvm::Error error = writeFile(file.path, write))
        return error;
      continue;
    }
    llvm::Expected<StagedFile> stage = StagedFile::write(file.path, write);
    if (!stage)
      return stage.takeError();
    staged.push_back(std::move(*stage));
  }
  Uninterrupted together;
  for (StagedFile &stage : staged)
    if (llvm::Error error = stage.commit())
      return error;
  return llvm::Error::success();
}

} // namespace tftidy
