#include "diagnostics/Severity.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

TEST(Severity, IsSpeltAsReportsPromise) {
  EXPECT_EQ(toString(Severity::Note), "note");
  EXPECT_EQ(toString(Severity::Warning), "warning");
  EXPECT_EQ(toString(Severity::Error), "error");
}

TEST(Severity, IsReadBack) {
  EXPECT_EQ(parseSeverity("warning"), Severity::Warning);
  EXPECT_EQ(parseSeverity("never"), std::nullopt);
}

} // namespace
} // namespace tftidy
