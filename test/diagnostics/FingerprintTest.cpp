#include "diagnostics/Fingerprint.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

std::string fingerprint(const Finding &finding) { return Fingerprinter().next(finding); }

TEST(Fingerprint, OutlastsMovedLinesAndNewWording) {
  EXPECT_EQ(fingerprint({.rule = "r", .message = "old", .place = {"a", "f", {1, 1}}}),
            fingerprint({.rule = "r", .message = "new", .place = {"b", "f", {9, 3}}}));
}

TEST(Fingerprint, DependsOnRuleSubjectMetaGraphAndScope) {
  Finding base{.rule = "r", .subject = "a"};
  EXPECT_NE(fingerprint(base), fingerprint({.rule = "s", .subject = "a"}));
  EXPECT_NE(fingerprint(base), fingerprint({.rule = "r", .subject = "b"}));
  EXPECT_NE(fingerprint(base), fingerprint({.rule = "r", .metaGraph = "serve", .subject = "a"}));
  EXPECT_NE(fingerprint(base), Fingerprinter("m.pb").next(base));
}

TEST(Fingerprint, CountsRepeats) {
  Fingerprinter fingerprinter;
  std::string first = fingerprinter.next({.rule = "r"});
  EXPECT_EQ(first.substr(16), ":1");
  EXPECT_EQ(fingerprinter.next({.rule = "r"}), first.substr(0, 16) + ":2");
}

} // namespace
} // namespace tftidy
