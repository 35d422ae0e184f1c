#include "cli/ManyFiles.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

namespace tftidy {

llvm::Error parseJobs(llvm::StringRef text, unsigned &jobs) {
  if (!text.empty() && (text.getAsInteger(10, jobs) || jobs == 0))
    return llvm::createStringError("--jobs: '" + text + "' is not a number of 1 or more");
  return llvm::Error::success();
}

/// One line, which is redrawn as each file is done and cleared after the last.
static void showProgress(std::size_t done, std::size_t total) {
  constexpr std::size_t width = 24;
  if (total == 1)
    return;
  std::string line = "\r\x1B[K";
  if (std::size_t filled = width * done / total; done < total)
    line += llvm::formatv("[{0}{1}] {2} of {3} files", std::string(filled, '='),
                          std::string(width - filled, ' '), done, total);
  llvm::errs() << line;
}

std::function<void(std::size_t, std::size_t)> progressBar() {
  bool isShown = llvm::errs().is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb";
  return isShown ? showProgress : nullptr;
}

} // namespace tftidy
