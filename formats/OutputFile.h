#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace tftidy {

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
