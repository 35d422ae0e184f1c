// Nothing here allocates or locks, as it may run in a signal handler, or with no memory left.

#include "cli/FatalErrors.h"

#include "cli/Command.h"
#include "driver/io/Output.h"

#include "llvm/Support/ErrorHandling.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <fcntl.h>
#include <unistd.h>

namespace tftidy {
namespace {

constexpr llvm::StringRef noThread = "cannot start a thread: ";

std::atomic<bool> isRunning = false;

[[noreturn]] void stop(llvm::StringRef first, llvm::StringRef second = "") {
  static std::atomic_flag isStopping;
  while (isStopping.test_and_set())
    pause(); // Another thread is ending the process.
  for (llvm::StringRef part : {{"tf-tidy: error: "}, first, second, {"\n"}})
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  removeUnfinishedOutput();
  std::_Exit(static_cast<int>(ExitStatus::Trouble));
}

/// The name of the file that is mapped at `address`, kept in `line`; empty if there is none.
llvm::StringRef fileMappedAt(std::uintptr_t address, llvm::MutableArrayRef<char> line) {
  int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  std::size_t size = 0;
  for (char next = 0; read(maps, &next, 1) == 1;) {
    if (next != '\n') {
      if (size < line.size())
        line[size++] = static_cast<unsigned char>(next) < ' ' ? '?' : next;
      continue;
    }
    llvm::StringRef entry(line.data(), std::exchange(size, 0));
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    if (!entry.consumeInteger(16, start) && entry.consume_front("-") &&
        !entry.consumeInteger(16, end) && start <= address && address < end)
      return entry.substr(entry.find('/'));
  }
  return "";
}

void onBusError(int, siginfo_t *info, void *) {
  char line[1024];
  llvm::StringRef file = fileMappedAt(reinterpret_cast<std::uintptr_t>(info->si_addr), line);
  stop(file.empty() ? "an input" : file,
       ": the file was cut short, or its disk failed, while it was being read");
}

struct sigaction usualFaultAction;

/// MLIR does not check every result of `malloc`. Any other fault recurs, and is handled as usual.
void onSegmentationFault(int, siginfo_t *info, void *) {
  constexpr std::uintptr_t nullPageBytes = 4096;
  if (errno == ENOMEM && reinterpret_cast<std::uintptr_t>(info->si_addr) < nullPageBytes)
    stop("out of memory");
  sigaction(SIGSEGV, &usualFaultAction, nullptr);
}

/// glibc aborts if it has no memory to note the destructor of a thread's variable.
void onAbort(int) {
  if (errno == ENOMEM)
    stop("out of memory");
  std::signal(SIGABRT, SIG_DFL);
  std::raise(SIGABRT);
}

void onLlvmError(void *, const char *reason, bool) {
  llvm::StringRef cause = reason;
  bool isAboutThread = cause.consume_front("pthread_create failed: ");
  stop(isAboutThread ? noThread : llvm::StringRef(), cause);
}

/// `std::thread` throws, also inside LLVM's pool of threads, where nothing can catch it.
void onUncaughtException() {
  if (std::exception_ptr exception = std::current_exception()) {
    try {
      std::rethrow_exception(exception);
    } catch (const std::system_error &error) {
      if (error.code() == std::errc::resource_unavailable_try_again)
        stop(noThread, error.what());
      stop(error.what());
    } catch (const std::exception &error) {
      stop("internal error: ", error.what());
    } catch (...) {
      stop("internal error: an unknown exception");
    }
  }
  std::abort();
}

/// OpenMP prints that it cannot start a thread, and exits with the status that stands for findings.
void onExit() {
  if (isRunning)
    stop("a library ended the run");
}

} // namespace

FatalErrorHandlers::FatalErrorHandlers() {
  isRunning = true;
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { stop("out of memory"); });
  llvm::install_out_of_memory_new_handler();
  llvm::install_fatal_error_handler(onLlvmError);
  std::set_terminate(onUncaughtException);
  std::atexit(onExit);
  struct sigaction action{};
  action.sa_sigaction = onBusError;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
  action.sa_sigaction = onSegmentationFault;
  action.sa_flags |= SA_ONSTACK; // So that a sanitizer still reports a stack overflow.
  sigaction(SIGSEGV, &action, &usualFaultAction);
  std::signal(SIGABRT, onAbort);
}

FatalErrorHandlers::~FatalErrorHandlers() {
  isRunning = false;
  sigaction(SIGSEGV, &usualFaultAction, nullptr);
  llvm::remove_bad_alloc_error_handler();
  llvm::remove_fatal_error_handler();
}

} // namespace tftidy
