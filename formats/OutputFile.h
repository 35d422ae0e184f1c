#pragma once

#include "formats/Temporary.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace tftidy {

/// True for a device or a pipe, which cannot be replaced.
bool isSpecialFile(llvm::StringRef path);

/// The new content of a file, under a temporary name beside it until it is committed. Errors name
/// the file and the cause.
class StagedFile {
public:
  static llvm::Expected<StagedFile>
  write(llvm::StringRef path, llvm::function_ref<llvm::Error(llvm::raw_ostream &)> fill);

  const std::string &temporaryPath() const { return temporary->path(); }
  llvm::Error commit();

private:
  explicit StagedFile(llvm::StringRef path);

  std::string path;
  std::string target; ///< Where `path` leads.
  std::unique_ptr<Temporary> temporary;
};

/// Gives `path` what `write` produces, whole or not at all: the content goes to a temporary name
/// beside it, which is then renamed. A file that is replaced keeps its permissions, a symbolic link
/// is followed, and a device or a pipe is written directly. The error names the file and the cause.
llvm::Error writeFile(llvm::StringRef path,
                      llvm::function_ref<llvm::Error(llvm::raw_ostream &)> write);

/// Writes straight to `path`, for a caller that discards it after a failure. The error is the
/// cause.
llvm::Error writeDirectly(llvm::StringRef path,
                          llvm::function_ref<llvm::Error(llvm::raw_ostream &)> write);

struct FileContent {
  std::string path;
  llvm::StringRef content;
};

/// As `writeFile` for each, but none is renamed until all have been written.
llvm::Error replaceFiles(llvm::ArrayRef<FileContent> files);

/// Flushes `stream` and returns any failure to write to it since it was opened.
std::error_code finishWriting(llvm::raw_fd_ostream &stream);

} // namespace tftidy
