#include "support/Suggest.h"
#include "support/UniqueName.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

TEST(Suggest, TakesTheFirstOfTheNearest) {
  EXPECT_EQ(nearestName("sigmiod", {"Sign", "Sigmoid", "sigmoid"}, 2), "Sigmoid");
  EXPECT_EQ(nearestName("sigmiod", {"Sigmoid"}, 1), std::nullopt);
  EXPECT_EQ(nearestOrLongerName("stale", {"ref-lost", "ref-stale-read"}, 1), "ref-stale-read");
  EXPECT_EQ(didYouMean(nearestName("a", {}, 9)), "");
}

TEST(UniqueName, SkipsTakenNamesAndResumes) {
  unsigned lastSuffix = 0;
  auto isTaken = [](llvm::StringRef name) { return name == "a_1"; };
  EXPECT_EQ(nextUniqueName("a", lastSuffix, isTaken), "a_2");
  EXPECT_EQ(nextUniqueName("a", lastSuffix, isTaken), "a_3");
}

} // namespace
} // namespace tftidy
