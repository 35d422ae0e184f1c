#include "backend/gpu/cuda/Aborts.h"

#include <csetjmp>
#include <csignal>

namespace tftidy::backend::cuda {

static thread_local sigjmp_buf *escape = nullptr;

bool survives(llvm::function_ref<void()> work) {
  // On any other thread the handler returns, and `abort` goes on to end the process.
  struct sigaction handler = {};
  handler.sa_handler = [](int) {
    if (escape)
      siglongjmp(*escape, 1);
  };
  struct sigaction before = {};
  sigaction(SIGABRT, &handler, &before);
  sigjmp_buf place;
  bool hasAborted = sigsetjmp(place, /*savemask=*/1) != 0;
  if (!hasAborted) {
    escape = &place;
    work();
  }
  escape = nullptr;
  sigaction(SIGABRT, &before, nullptr);
  return !hasAborted;
}

} // namespace tftidy::backend::cuda
