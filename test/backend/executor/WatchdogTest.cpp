#include "backend/executor/Watchdog.h"

#include <gmock/gmock.h>

#include <future>

namespace tftidy::backend {
namespace {

TEST(Watchdog, RaisesTheAlarmForAStepThatIsOverdue) {
  std::promise<std::string> cause;
  // With this limit, a step is overdue from its start.
  Watchdog watchdog(std::chrono::hours(-1), std::uint64_t{1} << 40,
                    [&](llvm::StringRef text) { cause.set_value(text.str()); });
  watchdog.beginStep("step 3");
  EXPECT_THAT(cause.get_future().get(),
              testing::MatchesRegex("step 3 was stopped inside an op.*--time-limit"));
}

} // namespace
} // namespace tftidy::backend
