#pragma once

#include "llvm/ADT/StringRef.h"

#include <csignal>
#include <string>

namespace tftidy {

/// An unused name beside `path`. Whatever has that name, a file or a folder, is removed when this
/// ends, and when a signal such as Ctrl-C ends the process. One thread at a time may have these.
class Temporary {
public:
  explicit Temporary(llvm::StringRef path);
  Temporary(const Temporary &) = delete;
  Temporary &operator=(const Temporary &) = delete;
  ~Temporary();

  const std::string &path() const { return name; }

  /// For a process that is about to end without unwinding. It allocates nothing.
  static void removeAll();

private:
  std::string name;
  Temporary *older = nullptr;
  Temporary *newer = nullptr;
};

/// Makes those signals wait, so that a few renames happen together or not at all.
class Uninterrupted {
public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted &) = delete;
  Uninterrupted &operator=(const Uninterrupted &) = delete;
  ~Uninterrupted();

private:
  sigset_t before{};
};

} // namespace tftidy
