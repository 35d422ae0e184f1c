#include "test/reporters/Samples.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::HasSubstr;

Report repeated(std::size_t count, Severity severity) {
  Finding finding{.rule = "r", .severity = severity, .message = "again"};
  return {.files = {{.path = "m.pb", .findings = std::vector(count, finding)}}};
}

std::size_t countShown(const Report &report, const ReportOptions &options = {}) {
  return llvm::StringRef(render(writeTextReport, report, options)).count("again");
}

TEST(TextReport, ReadsLikeACompilersWithErrorsLast) {
  EXPECT_EQ(render(writeTextReport, sampleReport()),
            R"(m.pbtxt: warning: the file is odd [ref-sample]

m.pbtxt:12:3: error: 'b' is wrong [graph-sample]
  in function 'f', in the meta graph tagged 'serve'
   12 |   name: 'b'
      |   ^
m.pbtxt:2:3: note: because of 'a'
    2 |   name: 'a'
      |   ^

1 error, 1 warning in 1 file.
To learn more, run: tf-tidy explain graph-sample
)");
}

TEST(TextReport, PutsErrorsAfterTheWarningsOfLaterFiles) {
  Report report = repeated(1, Severity::Error);
  report.files.push_back(repeated(1, Severity::Warning).files.front());
  std::string text = render(writeTextReport, report);
  EXPECT_LT(text.find("warning: again"), text.find("error: again"));
}

TEST(TextReport, FoldsRepeatsOfARule) {
  EXPECT_EQ(countShown(repeated(4, Severity::Warning)), 4U);
  EXPECT_EQ(countShown(repeated(500, Severity::Warning)), 3U);
  EXPECT_EQ(countShown(repeated(500, Severity::Error)), 10U);
  EXPECT_EQ(countShown(repeated(500, Severity::Warning), {.showAll = true}), 500U);
  EXPECT_THAT(render(writeTextReport, repeated(500, Severity::Warning)),
              HasSubstr("m.pb: warning: 497 more like this; --show-all lists them [r]\n\n"
                        "500 warnings in 1 file.\n"));
}

TEST(TextReport, FoldsRelatedPlaces) {
  Report report = repeated(1, Severity::Error);
  report.files[0].findings[0].related.assign(20, {.message = "again"});
  EXPECT_EQ(countShown(report), 1U + 8);
  EXPECT_THAT(render(writeTextReport, report), HasSubstr("note: 12 more related places"));
}

TEST(TextReport, NamesTheNodeWhereThereIsNoLine) {
  Report report = repeated(1, Severity::Note);
  report.files[0].findings[0].place.node = "a\nb";
  EXPECT_THAT(render(writeTextReport, report), HasSubstr("again [r]\n  at node 'a\\nb'\n"));
}

TEST(TextReport, NeverCallsAnUnreadInputClean) {
  EXPECT_EQ(render(writeTextReport, repeated(0, Severity::Note)), "No findings in 1 file.\n");
  EXPECT_EQ(render(writeTextReport, {.failures = {{.path = "m.pb"}}}),
            "Nothing was checked; 1 input could not be read.\n");
}

TEST(TextReport, ColoursOnRequest) {
  EXPECT_THAT(render(writeTextReport, sampleReport(), {.color = true}),
              HasSubstr("\x1B[1;31merror:\x1B[0m"));
}

} // namespace
} // namespace tftidy
