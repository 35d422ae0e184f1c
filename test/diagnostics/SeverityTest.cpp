#include "diagnostics/Severity.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

TEST(Severity, IsSpeltAsReportsPromise) {
  EXPECT_EQ(toString(Severity::Note), "note");
  EXPECT_EQ(toString(Severity::Warning), "warning");
  EXPECT_EQ(toString(Severity::Error), "error");
}

} // namespace
} // namespace tftidy
