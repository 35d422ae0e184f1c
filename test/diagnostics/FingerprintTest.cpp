#include "diagnostics/Fingerprint.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

std::string fingerprint(const Finding &finding, const FileReport &file = {}) {
  return Fingerprinter(file).next(finding);
}

TEST(Fingerprint, OutlastsMovedLinesAndNewWording) {
  EXPECT_EQ(fingerprint({.rule = "r", .message = "old", .place = {"a", "f", {1, 1}}}),
            fingerprint({.rule = "r", .message = "new", .place = {"a", "f", {9, 3}}}));
}

TEST(Fingerprint, DependsOnRuleNodeFunctionAndMetaGraph) {
  std::string base = fingerprint({.rule = "r", .place = {.node = "a"}});
  EXPECT_NE(base, fingerprint({.rule = "s", .place = {.node = "a"}}));
  EXPECT_NE(base, fingerprint({.rule = "r", .place = {.node = "b"}}));
  EXPECT_NE(base, fingerprint({.rule = "r", .place = {.node = "", .function = "a"}}));
  EXPECT_NE(base, fingerprint({.rule = "r", .place = {.node = "a"}, .metaGraph = "serve"}));
}

TEST(Fingerprint, KnowsAnUnnamedOpByItsText) {
  FileReport file{.sourceLines = {{1, "tf.A"}, {2, "tf.B"}, {3, "  tf.A"}}};
  auto at = [&](Position position) {
    return fingerprint({.rule = "r", .place = {.position = position}}, file);
  };
  EXPECT_NE(at({1, 1}), at({2, 1}));
  EXPECT_EQ(at({1, 1}), at({3, 3}));
}

TEST(Fingerprint, CountsRepeats) {
  FileReport file;
  Fingerprinter fingerprinter(file);
  std::string first = fingerprinter.next({.rule = "r"});
  EXPECT_EQ(first.substr(16), ":1");
  EXPECT_EQ(fingerprinter.next({.rule = "r"}), first.substr(0, 16) + ":2");
}

} // namespace
} // namespace tftidy
