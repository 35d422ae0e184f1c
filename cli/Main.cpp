#include "cli/Main.h"

#include "cli/CommandLine.h"
#include "cli/FatalErrors.h"
#include "reporters/Escape.h"

#include <csignal>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tftidy {
namespace {

std::size_t allowedMemory() {
  std::size_t bytes = sysconf(_SC_PHYS_PAGES) * getpagesize();
  for (auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min(bytes, limit.rlim_cur);
  return bytes;
}

/// A large graph is walked all over, so page faults and TLB misses are much of its cost. This keeps
/// freed memory for reuse, and asks for huge pages past what a small check touches. It commits
/// nothing.
void prepareHeap() {
  constexpr std::size_t small = std::size_t{2} << 20;
  std::size_t large = std::min<std::size_t>(std::size_t{4} << 30, allowedMemory() / 4);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  auto *heap = static_cast<char *>(large > small ? std::malloc(large) : nullptr);
  if (!heap)
    return;
  char *start = heap + small - (reinterpret_cast<std::uintptr_t>(heap) % getpagesize());
  madvise(start, large - small, MADV_HUGEPAGE);
  std::free(heap);
}

} // namespace

std::vector<std::unique_ptr<Command>> makeCommands(ExtraRules extraRules) {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(makeCheckCommand(extraRules));
  commands.push_back(makeInspectCommand(extraRules));
  commands.push_back(makeDiffCommand(extraRules));
  commands.push_back(makeFixCommand(extraRules));
  commands.push_back(makeExportCommand(extraRules));
  commands.push_back(makeProveCommand(extraRules));
  commands.push_back(makeVerifyCommand());
  commands.push_back(makeLowerCommand());
  commands.push_back(makeRunCommand());
  commands.push_back(makeConvertCommand());
  commands.push_back(makeMergeCommand(extraRules));
  commands.push_back(makeRulesCommand(extraRules));
  commands.push_back(makeExplainCommand(extraRules));
  commands.push_back(makeOpsCommand());
  commands.push_back(makeManCommand(extraRules));
  commands.push_back(makeCompletionsCommand(extraRules));
  return commands;
}

int runMain(int argc, const char *const *argv, ExtraRules extraRules) {
  // A closed pipe and a file size limit become failed writes, which are reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  FatalErrorHandlers handlers;
  prepareHeap();
  // By default oneDNN's threads spin for milliseconds, which on a busy machine costs a factor of
  // ten.
  setenv("GOMP_SPINCOUNT", "3000", /*replace=*/0);

  std::vector<std::unique_ptr<Command>> commands = makeCommands(extraRules);
  ExitStatus status = ExitStatus::Trouble;
  if (llvm::Error error = runCommandLine({argv, argv + argc}, commands).moveInto(status))
    llvm::handleAllErrors(std::move(error), [](const llvm::ErrorInfoBase &cause) {
      llvm::errs() << "tf-tidy: error: " << printable(cause.message()) << '\n';
    });

  llvm::errs().clear_error(); // Or LLVM would put a status of its own in place of ours.
  return static_cast<int>(status);
}

} // namespace tftidy
