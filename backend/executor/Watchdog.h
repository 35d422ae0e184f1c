#pragma once

#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <optional>
#include <thread>

namespace tftidy::backend {

/// The most that the process has had in memory.
std::uint64_t peakMemoryBytes();

/// A session looks at its limits between ops, and nothing can stop an op that has started. This
/// watches from a thread of its own for one that takes a step well past them.
class Watchdog {
public:
  using Clock = std::chrono::steady_clock;
  /// Is given the cause, on that thread. All that it can do is end the process.
  using Alarm = std::function<void(llvm::StringRef)>;

  Watchdog(std::chrono::duration<double> stepLimit, std::uint64_t memoryLimit, Alarm alarm);

  void beginStep(llvm::StringRef title);
  void endStep();

private:
  struct Step {
    std::string title;
    Clock::time_point start;
    std::uint64_t peakAtStart;
  };

  void watch(const std::stop_token &stop);

  std::chrono::duration<double> stepLimit;
  std::uint64_t memoryLimit;
  Alarm alarm;
  std::mutex lock;
  std::optional<Step> step;
  std::jthread thread; ///< Last, so that it starts after the others and ends before them.
};

} // namespace tftidy::backend
