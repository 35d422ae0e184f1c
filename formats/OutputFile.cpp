#include "formats/OutputFile.h"

#include "formats/Temporary.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;
using Writer = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

llvm::Error fillAndClose(llvm::raw_fd_ostream &stream, Writer write) {
  llvm::Error error = write(stream);
  stream.close();
  std::error_code failure = finishWriting(stream);
  return error ? std::move(error) : llvm::errorCodeToError(failure);
}

/// The new content of a file, under a temporary name until it is committed.
class StagedFile {
public:
  llvm::Error fill(llvm::StringRef path, Writer write) {
    if (fs::real_path(path, target))
      target = path;

    const std::string &name = temporary.emplace(target).path();
    std::error_code failure;
    llvm::raw_fd_ostream stream(name, failure, fs::CD_CreateNew);
    if (failure)
      return llvm::errorCodeToError(failure);
    if (fs::file_status old; !fs::status(target, old))
      if (std::error_code denied = fs::setPermissions(name, old.permissions()))
        return llvm::errorCodeToError(denied);
    return fillAndClose(stream, write);
  }

  llvm::Error commit() { return llvm::errorCodeToError(fs::rename(temporary->path(), target)); }

private:
  llvm::SmallString<128> target;
  std::optional<Temporary> temporary;
};

llvm::Error writeAndRename(llvm::StringRef path, Writer write) {
  StagedFile file;
  if (llvm::Error error = file.fill(path, write))
    return error;
  return file.commit();
}

llvm::Error naming(llvm::StringRef path, llvm::Error error) {
  if (!error)
    return error;
  return llvm::createStringError("cannot write '" + path +
                                 "': " + llvm::toString(std::move(error)));
}

} // namespace

std::error_code finishWriting(llvm::raw_fd_ostream &stream) {
  stream.flush();
  std::error_code failure = stream.error();
  stream.clear_error(); // Or the stream's destructor would abort.
  return failure;
}

llvm::Error writeDirectly(llvm::StringRef path, Writer write) {
  std::error_code failure;
  llvm::raw_fd_ostream stream(path, failure);
  return failure ? llvm::errorCodeToError(failure) : fillAndClose(stream, write);
}

llvm::Error writeFile(llvm::StringRef path, Writer write) {
  fs::file_status old;
  bool special = !fs::status(path, old) && !fs::is_regular_file(old);
  return naming(path, special ? writeDirectly(path, write) : writeAndRename(path, write));
}

llvm::Error replaceFiles(llvm::ArrayRef<FileContent> files) {
  std::vector<StagedFile> staged(files.size());
  for (auto [file, stage] : llvm::zip_equal(files, staged))
    if (llvm::Error error = stage.fill(file.path, [&](llvm::raw_ostream &os) {
          os << file.content;
          return llvm::Error::success();
        }))
      return naming(file.path, std::move(error));
  Uninterrupted together;
  for (auto [file, stage] : llvm::zip_equal(files, staged))
    if (llvm::Error error = stage.commit())
      return naming(file.path, std::move(error));
  return llvm::Error::success();
}

} // namespace tftidy
