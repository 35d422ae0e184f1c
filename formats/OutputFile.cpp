#include "formats/OutputFile.h"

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

llvm::Error createLike(llvm::StringRef model, llvm::StringRef path, Writer write) {
  std::error_code failure;
  llvm::raw_fd_ostream stream(path, failure, fs::CD_CreateNew);
  if (failure)
    return llvm::errorCodeToError(failure);
  if (fs::file_status old; !fs::status(model, old))
    if (std::error_code denied = fs::setPermissions(path, old.permissions()))
      return llvm::errorCodeToError(denied);
  return fillAndClose(stream, write);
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

bool isSpecialFile(llvm::StringRef path) {
  fs::file_status status;
  return !fs::status(path, status) && !fs::is_regular_file(status);
}

StagedFile::StagedFile(llvm::StringRef path) : path(path) {
  llvm::SmallString<128> real;
  target = fs::real_path(path, real) ? path : real.str();
  temporary = std::make_unique<Temporary>(target);
}

llvm::Expected<StagedFile> StagedFile::write(llvm::StringRef path, Writer fill) {
  StagedFile file(path);
  if (llvm::Error error = createLike(file.target, file.temporaryPath(), fill))
    return naming(path, std::move(error));
  return file;
}

llvm::Error StagedFile::commit() {
  return naming(path, llvm::errorCodeToError(fs::rename(temporaryPath(), target)));
}

llvm::Error writeFile(llvm::StringRef path, Writer write) {
  if (isSpecialFile(path))
    return naming(path, writeDirectly(path, write));
  llvm::Expected<StagedFile> file = StagedFile::write(path, write);
  return file ? file->commit() : file.takeError();
}

llvm::Error replaceFiles(llvm::ArrayRef<FileContent> files) {
  std::vector<StagedFile> staged;
  for (const FileContent &file : files) {
    llvm::Expected<StagedFile> stage = StagedFile::write(file.path, [&](llvm::raw_ostream &os) {
      os << file.content;
      return llvm::Error::success();
    });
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
