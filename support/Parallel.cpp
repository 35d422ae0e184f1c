#include "support/Parallel.h"

#include "llvm/Support/ThreadPool.h"

#include <pthread.h>

namespace tftidy {

/// The readers' limits on nesting assume the usual 8 MiB stack. LLVM's pool takes the process's
/// default for new threads, which is 2 MiB under `ulimit -s unlimited`.
static void raiseDefaultStackSize() {
  constexpr std::size_t neededBytes = std::size_t{8} << 20;
  pthread_attr_t defaults;
  if (pthread_getattr_default_np(&defaults) != 0)
    return;
  if (std::size_t bytes = 0;
      pthread_attr_getstacksize(&defaults, &bytes) == 0 && bytes < neededBytes) {
    pthread_attr_setstacksize(&defaults, neededBytes);
    pthread_setattr_default_np(&defaults);
  }
  pthread_attr_destroy(&defaults);
}

void parallelForEachIndex(std::size_t count, unsigned jobs,
                          llvm::function_ref<void(std::size_t)> work) {
  // Starting a thread would show in the time of a small check.
  if (count <= 1 || jobs == 1) {
    for (std::size_t index = 0; index < count; ++index)
      work(index);
    return;
  }
  constexpr unsigned mostThreads = 256;
  raiseDefaultStackSize();
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(std::min(jobs, mostThreads)));
  for (std::size_t index = 0; index < count; ++index)
    pool.async(work, index);
  pool.wait();
}

} // namespace tftidy
