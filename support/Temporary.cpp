// LLVM's `RemoveFileOnSignal` leaves folders behind, and also acts on signals that are ignored.

#include "support/Temporary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <atomic>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tftidy {
namespace {

constexpr int endingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};

// A signal handler can reach only what is global. The list changes while signals wait.
Temporary *newest = nullptr;
std::atomic<pthread_t> owner;

/// Uses only calls that are safe in a signal handler, and follows no link.
void removeTree(int parent, const char *name) {
  if (unlinkat(parent, name, 0) == 0)
    return;
  int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0)
    return;
  alignas(dirent64) char entries[2 * sizeof(dirent64)];
  // The last entry is shorter than its type, so room is left after it.
  for (ssize_t size = 0; (size = syscall(SYS_getdents64, folder, entries, sizeof(dirent64))) > 0;)
    for (ssize_t at = 0; at < size;) {
      const auto *entry = reinterpret_cast<const dirent64 *>(entries + at);
      if (llvm::StringRef child = entry->d_name; child != "." && child != "..")
        removeTree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void cleanUpAndEnd(int signal) {
  // The thread that writes must stop first, or it would go on making files.
  if (!pthread_equal(pthread_self(), owner)) {
    pthread_kill(owner, signal);
    return;
  }
  Temporary::removeAll();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A signal that the program ignores or handles by itself is left alone.
void replaceHandlers(sighandler_t from, sighandler_t to) {
  for (int signal : endingSignals)
    if (struct sigaction now{}; sigaction(signal, nullptr, &now) == 0 && now.sa_handler == from)
      std::signal(signal, to);
}

} // namespace

Temporary::Temporary(llvm::StringRef path) {
  llvm::SmallString<128> beside = llvm::sys::path::parent_path(path);
  auto digits = [] { return llvm::utohexstr(llvm::sys::Process::GetRandomNumber()); };
  llvm::sys::path::append(beside, ".tf-tidy-" + digits() + digits());
  name = beside.str();

  Uninterrupted whole;
  older = std::exchange(newest, this);
  if (older) {
    older->newer = this;
    return;
  }
  owner = pthread_self();
  replaceHandlers(SIG_DFL, cleanUpAndEnd);
}

Temporary::~Temporary() {
  Uninterrupted whole;
  removeTree(AT_FDCWD, name.c_str());
  (newer ? newer->older : newest) = older;
  if (older)
    older->newer = newer;
  if (!newest)
    replaceHandlers(cleanUpAndEnd, SIG_DFL);
}

void Temporary::removeAll() {
  for (const Temporary *each = newest; each; each = each->older)
    removeTree(AT_FDCWD, each->name.c_str());
}

Uninterrupted::Uninterrupted() {
  sigset_t ending;
  sigemptyset(&ending);
  for (int signal : endingSignals)
    sigaddset(&ending, signal);
  pthread_sigmask(SIG_BLOCK, &ending, &before);
}

Uninterrupted::~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

} // namespace tftidy
