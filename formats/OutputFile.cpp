#include "formats/OutputFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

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

llvm::Error writeAndRename(llvm::StringRef path, const fs::file_status &old, Writer write) {
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;

  // Not LLVM's `TempFile`, which would take each '%' in the folder's name for a random digit.
  llvm::SmallString<128> temporary = llvm::sys::path::parent_path(target);
  llvm::sys::path::append(temporary,
                          ".tf-tidy-" + llvm::utohexstr(llvm::sys::Process::GetRandomNumber()));
  std::error_code failure;
  llvm::raw_fd_ostream stream(temporary, failure, fs::CD_CreateNew);
  if (failure)
    return llvm::errorCodeToError(failure);
  llvm::sys::RemoveFileOnSignal(temporary);
  llvm::scope_exit cleanUp([&] {
    std::ignore = fs::remove(temporary);
    llvm::sys::DontRemoveFileOnSignal(temporary);
  });

  if (fs::exists(old))
    if (std::error_code denied = fs::setPermissions(temporary, old.permissions()))
      return llvm::errorCodeToError(denied);
  if (llvm::Error error = fillAndClose(stream, write))
    return error;
  return llvm::errorCodeToError(fs::rename(temporary, target));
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
  if (llvm::Error error = special ? writeDirectly(path, write) : writeAndRename(path, old, write))
    return llvm::createStringError("cannot write '" + path +
                                   "': " + llvm::toString(std::move(error)));
  return llvm::Error::success();
}

} // namespace tftidy
