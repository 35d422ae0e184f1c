#include "reporters/Escape.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

TEST(Escape, LeavesOrdinaryTextAlone) {
  EXPECT_EQ(printable("größe/重み:0 a::b #1"), "größe/重み:0 a::b #1");
}

TEST(Escape, DisarmsWhatATerminalObeys) {
  EXPECT_EQ(printable("a\n\r\t\x1B[1m\x7F"), R"(a\n\r\t\x1B[1m\x7F)");
  EXPECT_EQ(printable("\xC2\x9B"), R"(\xC2\x9B)");
  EXPECT_EQ(printable("\xE2\x80\xA8"), R"(\xE2\x80\xA8)");
  EXPECT_EQ(printable("\xFF\xC3(\xED\xA0\x80"), R"(\xFF\xC3(\xED\xA0\x80)");
}

TEST(Escape, DisarmsCiCommands) {
  EXPECT_EQ(printable(" ::error::a"), R"( \x3A:error::a)");
  EXPECT_EQ(printable("a ##[error] ##vso[task]"), R"(a \x23#[error] \x23#vso[task])");
}

TEST(Escape, PercentEncodesPaths) {
  EXPECT_EQ(percentEncode("c:/my é#1%/m-_~.pb"), "c%3A/my%20%C3%A9%231%25/m-_~.pb");
}

} // namespace
} // namespace tftidy
