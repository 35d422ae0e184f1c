#pragma once

#include "support/FileVersion.h"
#include "support/Temporary.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <optional>

namespace tftidy {

/// True for a device, a pipe or an open stream such as `/dev/stdout`, which cannot be replaced.
bool isSpecialFile(llvm::StringRef path);

/// The name at the end of the links that start at `path`. It need not exist.
std::string followLinks(llvm::StringRef path);

/// The new content of a file, under a temporary name beside it until it is committed. Errors name
/// the file and the cause.
class StagedFile {
public:
  static llvm::Expected<StagedFile>
  write(llvm::StringRef path, llvm::function_ref<llvm::Error(llvm::raw_ostream &)> fill);

  /// For a file that is made from its own old content, which was `read`. It must keep its owner,
  /// and must not be a link, as what that leads to may belong to other models too.
  static llvm::Expected<StagedFile>
  rewrite(llvm::StringRef path, const FileVersion &read,
          llvm::function_ref<llvm::Error(llvm::raw_ostream &)> fill);

  const std::string &temporaryPath() const { return temporary->path(); }
  /// An error if the file to be rewritten is no longer what was read. `commit` checks that too.
  llvm::Error checkTarget() const;
  llvm::Error commit();

private:
  explicit StagedFile(llvm::StringRef path);

  std::string path;
  std::string target; ///< Where `path` leads.
  std::unique_ptr<Temporary> temporary;
  std::optional<FileVersion> expected;
};

/// Gives `path` what `write` produces, whole or not at all: the content goes to a temporary name
/// beside it, which is synced and then renamed. A file that is replaced keeps its permissions and,
/// if that is allowed, its owner; a read-only one is refused. A symbolic link is followed, and a
/// special file is written directly. The error names the file and the cause.
llvm::Error writeFile(llvm::StringRef path,
                      llvm::function_ref<llvm::Error(llvm::raw_ostream &)> write);

/// `StagedFile::rewrite`, and then `commit`.
llvm::Error rewriteFile(llvm::StringRef path, const FileVersion &read,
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
