#include "formats/OutputFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {

namespace fs = llvm::sys::fs;
using Writer = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

std::error_code finishWriting(llvm::raw_fd_ostream &stream) {
  stream.flush();
  std::error_code failure = stream.error();
  stream.clear_error(); // Or the stream's destructor would abort.
  return failure;
}

static llvm::Error fill(llvm::raw_fd_ostream &stream, Writer write) {
  llvm::Error error = write(stream);
  std::error_code failure = finishWriting(stream);
  return error ? std::move(error) : llvm::errorCodeToError(failure);
}

static llvm::Error writeDirectly(llvm::StringRef path, Writer write) {
  std::error_code failure;
  llvm::raw_fd_ostream stream(path, failure);
  return failure ? llvm::errorCodeToError(failure) : fill(stream, write);
}

static llvm::Error writeAndRename(llvm::StringRef path, const fs::file_status &old, Writer write) {
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;

  llvm::SmallString<128> temporaryName = llvm::sys::path::parent_path(target);
  llvm::sys::path::append(temporaryName, ".tf-tidy-%%%%%%%%");
  llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(temporaryName);
  if (!temporary)
    return temporary.takeError();

  llvm::raw_fd_ostream stream(temporary->FD, /*shouldClose=*/false);
  llvm::Error error = fill(stream, write);
  if (!error && fs::exists(old))
    error = llvm::errorCodeToError(fs::setPermissions(temporary->FD, old.permissions()));
  if (error)
    return llvm::joinErrors(std::move(error), temporary->discard());
  return temporary->keep(target);
}

llvm::Error writeFile(llvm::StringRef path, Writer write) {
  fs::file_status old;
  bool special = !fs::status(path, old) && !fs::is_regular_file(old);
  if (llvm::Error error = special ? writeDirectly(path, write) : writeAndRename(path, old, write))
    return llvm::createStringError("cannot write '" + path +
                                   "': " + llvm::toString(std::move(error)));
  return llvm::Error::success();
}

} // namespace tftidy
