#include "diagnostics/Baseline.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

FileReport reportOn(std::initializer_list<const char *> subjects) {
  FileReport report;
  for (const char *subject : subjects)
    report.findings.push_back({.rule = "r", .subject = subject});
  return report;
}

std::string textOf(const Baseline &baseline) {
  std::string text;
  llvm::raw_string_ostream os(text);
  baseline.write(os);
  return text;
}

/// What is left of `after` at `path`, given a stored baseline of `before` at `recordedAt`.
FileReport hide(const char *recordedAt, const FileReport &before, const char *path,
                FileReport after) {
  Baseline baseline;
  baseline.record(recordedAt, before);
  llvm::cantFail(Baseline::parse(textOf(baseline))).hide(path, after, [](auto) { return true; });
  return after;
}

TEST(Baseline, IsSortedWithOneFindingALine) {
  Baseline baseline;
  baseline.record("z.pb", reportOn({"b", "a\"", "b"}));
  baseline.record("a.pb", reportOn({"c"}));
  EXPECT_EQ(textOf(baseline), R"({
  "tf-tidy-baseline": 1,
  "findings": [
    {"file": "a.pb", "rule": "r", "subject": "c"},
    {"file": "z.pb", "rule": "r", "subject": "a\""},
    {"file": "z.pb", "rule": "r", "subject": "b", "count": 2}
  ]
}
)");
}

TEST(Baseline, HidesNoMoreRepeatsThanItHas) {
  FileReport left =
      hide("m.pb", reportOn({"a", "gone", "\xFF"}), "m.pb", reportOn({"a", "a", "\xFF"}));
  EXPECT_EQ(left.findings.size(), 1U);
  EXPECT_EQ(left.unlisted.baselined, 2U);
  EXPECT_EQ(left.unlisted.resolved, 1U);
}

TEST(Baseline, FollowsAModelIntoAnotherFormOrExport) {
  auto follows = [](const char *from, const char *to) {
    return hide(from, reportOn({"a"}), to, reportOn({"a"})).findings.empty();
  };
  EXPECT_TRUE(follows("d/m.pbtxt", "d/m.pb.gz"));
  EXPECT_TRUE(follows("m/1/saved_model.pb", "m/1700000000/saved_model.pbtxt"));
  EXPECT_TRUE(follows("model.ckpt-100.meta", "model.ckpt-200.meta"));
  EXPECT_FALSE(follows("m-1.pb", "m-2.pb"));
  EXPECT_FALSE(follows("a/1/saved_model.pb", "b/1/saved_model.pb"));
}

TEST(Baseline, IsRefusedWithItsFault) {
  auto refusal = [](llvm::StringRef text) {
    return llvm::toString(Baseline::parse(text).takeError());
  };
  EXPECT_THAT(refusal("[]"), testing::StartsWith("this is not a baseline"));
  EXPECT_THAT(refusal(R"({"tf-tidy-baseline": 2})"), testing::HasSubstr("of version 2"));
  EXPECT_THAT(refusal("{\n<<<<<<< ours\n"), testing::HasSubstr("merge conflict"));
  EXPECT_EQ(refusal(R"({"tf-tidy-baseline": 1, "findings": [{"node": "a"}]})"),
            "unknown key at baseline.findings[0].node");
  EXPECT_EQ(refusal(R"({"tf-tidy-baseline": 1, "findings": [{"file": "a"}]})"),
            "missing value at baseline.findings[0].rule");
}

} // namespace
} // namespace tftidy
