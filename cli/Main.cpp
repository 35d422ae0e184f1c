#include "cli/CommandLine.h"
#include "reporters/Escape.h"

#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

using namespace tftidy;

namespace {

void outOfMemory(void *, const char *, bool) {
  std::fputs("tf-tidy: error: out of memory\n", stderr);
  std::_Exit(static_cast<int>(ExitStatus::Trouble));
}

} // namespace

int main(int argc, char **argv) {
  // A closed pipe and a file size limit become failed writes, which are reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::install_bad_alloc_error_handler(outOfMemory);
  llvm::install_out_of_memory_new_handler();

  std::unique_ptr<Command> commands[] = {
      makeCheckCommand(),   makeInspectCommand(), makeFixCommand(),
      makeConvertCommand(), makeRulesCommand(),   makeExplainCommand(),
  };
  ExitStatus status = ExitStatus::Trouble;
  if (llvm::Error error = runCommandLine({argv, argv + argc}, commands).moveInto(status))
    llvm::errs() << "tf-tidy: error: " << printable(llvm::toString(std::move(error))) << '\n';

  llvm::errs().clear_error(); // Or LLVM would put a status of its own in place of ours.
  return static_cast<int>(status);
}
