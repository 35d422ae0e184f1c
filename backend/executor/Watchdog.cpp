#include "backend/executor/Watchdog.h"

#include "analyzer/DisplayNames.h"

#include <sys/resource.h>

namespace tftidy::backend {

std::uint64_t peakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) << 10;
}

Watchdog::Watchdog(std::chrono::duration<double> stepLimit, std::uint64_t memoryLimit, Alarm alarm)
    : stepLimit(stepLimit), memoryLimit(memoryLimit), alarm(std::move(alarm)),
      thread(std::bind_front(&Watchdog::watch, this)) {}

void Watchdog::beginStep(llvm::StringRef title) {
  std::scoped_lock held(lock);
  step = {title.str(), Clock::now(), peakMemoryBytes()};
}

void Watchdog::endStep() {
  std::scoped_lock held(lock);
  step.reset();
}

void Watchdog::watch(const std::stop_token &stop) {
  using namespace std::chrono_literals;
  // The margins give the session the first chance, as it can name the node and go on.
  constexpr auto spareTime = 5s;
  std::uint64_t spareBytes = std::max<std::uint64_t>(memoryLimit / 8, 64 << 20);

  std::condition_variable_any pause;
  std::unique_lock held(lock);
  while (!pause.wait_for(held, stop, 50ms, [&] { return stop.stop_requested(); })) {
    if (!step)
      continue;
    if (Clock::now() - step->start > stepLimit + spareTime)
      return alarm(
          formatMessage("{0} was stopped inside an op, past the limit of {1} s; see --time-limit",
                        step->title, llvm::formatv("{0:f1}", stepLimit.count()).str()));
    if (peakMemoryBytes() > std::max(memoryLimit, step->peakAtStart) + spareBytes)
      return alarm(formatMessage(
          "{0} was stopped inside an op, past the limit of {1} MB; see --memory-limit", step->title,
          memoryLimit >> 20));
  }
}

} // namespace tftidy::backend
