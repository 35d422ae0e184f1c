#include "test/reporters/Samples.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using llvm::json::Value;
using testing::HasSubstr;

/// The run of a SARIF report, with its parts reached by paths such as "results/0/level".
class SarifRun {
public:
  explicit SarifRun(const Report &report)
      : log(llvm::expectedToOptional(
                llvm::json::parse(
                    render(writeSarifReport, report,
                           {.rules = {&sampleRule}, .toolVersion = "1", .workingFolder = "/repo"})))
                .value_or(nullptr)) {}

  /// Null if there is no such part.
  Value operator[](llvm::StringRef path) const {
    const Value *part = &log;
    std::string fullPath = "runs/0/" + path.str();
    for (llvm::StringRef step : llvm::split(fullPath, '/')) {
      std::size_t index = 0;
      if (const auto *array = part->getAsArray(); array && llvm::to_integer(step, index))
        part = index < array->size() ? &(*array)[index] : nullptr;
      else
        part = part->getAsObject() ? part->getAsObject()->get(step) : nullptr;
      if (!part)
        return nullptr;
    }
    return *part;
  }

  std::string text(llvm::StringRef path) const {
    return (*this)[path].getAsString().value_or("(none)").str();
  }

private:
  Value log;
};

Report reportOf(const Finding &finding, std::size_t count = 1, const std::string &path = "m.pb") {
  return {.files = {{.path = path, .findings = std::vector(count, finding)}}};
}

TEST(SarifReport, DescribesRules) {
  SarifRun run({});
  EXPECT_EQ(run.text("tool/driver/rules/0/id"), "graph-sample");
  EXPECT_EQ(run.text("tool/driver/rules/0/fullDescription/text"), "A `|` is lost. First reason.");
  EXPECT_THAT(run.text("tool/driver/rules/0/help/markdown"), HasSubstr("Put it back."));
  EXPECT_EQ(run["results"], Value(llvm::json::Array()));
  EXPECT_EQ(run["invocations/0/executionSuccessful"], Value(true));
}

TEST(SarifReport, PlacesAResultAndLinksRelatedPlaces) {
  SarifRun run(sampleReport());
  EXPECT_EQ(run.text("results/0/message/text"),
            "'b' is wrong\nFunction: f\nMeta graph: serve\n[because of 'a'](1)");
  EXPECT_EQ(run["results/0/locations/0/physicalLocation/region/startLine"], Value(12));
  EXPECT_EQ(run.text("results/0/locations/0/logicalLocations/0/fullyQualifiedName"), "b@f");
  EXPECT_EQ(run["results/0/relatedLocations/0/id"], Value(1));
  EXPECT_THAT(run.text("results/0/partialFingerprints/primaryLocationLineHash"),
              testing::EndsWith(":1"));
  EXPECT_EQ(run["results/1/locations/0/physicalLocation/region/startLine"], Value(1));
}

TEST(SarifReport, StepsThroughRelatedPlacesInACodeFlow) {
  SarifRun run(sampleReport());
  std::string steps = "results/0/codeFlows/0/threadFlows/0/locations/";
  EXPECT_EQ(run.text(steps + "0/location/message/text"), "'b' is wrong");
  EXPECT_EQ(run[steps + "1/location/physicalLocation/region/startLine"], Value(2));
  EXPECT_EQ(run["results/1/codeFlows"], Value(nullptr));
}

TEST(SarifReport, GivesEachShardItsOwnCategory) {
  EXPECT_EQ(SarifRun({.shard = Shard{2, 4}}).text("automationDetails/id"), "tf-tidy/shard-2-of-4/");
}

TEST(SarifReport, CountsColumnsInCharacters) {
  Report report = reportOf({.place = {.position = {1, 5}}});
  report.files[0].sourceLines[1] = "重 name";
  EXPECT_EQ(SarifRun(report)["results/0/locations/0/physicalLocation/region/startColumn"],
            Value(3));
}

TEST(SarifReport, WritesUrisRelativeToTheWorkingFolder) {
  auto uri = [](const std::string &path) {
    return SarifRun(reportOf({}, 1, path))
        .text("results/0/locations/0/physicalLocation/artifactLocation/uri");
  };
  EXPECT_EQ(uri("./a//my m.pb"), "a/my%20m.pb");
  EXPECT_EQ(uri("/repo/a/m.pb"), "a/m.pb");
  EXPECT_EQ(uri("/repository/m.pb"), "file:///repository/m.pb");
  EXPECT_EQ(uri("<stdin>"), "stdin");
}

TEST(SarifReport, KeepsModelTextFromBecomingALinkOrAPlaceholder) {
  EXPECT_EQ(SarifRun(reportOf({.message = "[b](1){0}\xFF"})).text("results/0/message/text"),
            R"(\[b\](1){{0}}\\xFF)");
}

TEST(SarifReport, KeepsTheMostSevereResultsAndCountsTheRest) {
  Report report = reportOf({.severity = Severity::Warning}, 6000);
  report.files[0].findings.push_back(
      {.severity = Severity::Error, .related = std::vector<RelatedLocation>(130)});
  SarifRun run(report);
  EXPECT_EQ(run.text("results/0/level"), "error");
  EXPECT_THAT(run.text("results/0/message/text"), HasSubstr("(100)\nRelated places left out: 30"));
  EXPECT_EQ(run.text("results/4999/level"), "warning");
  EXPECT_EQ(run["results/5000"], Value(nullptr));
  EXPECT_THAT(run.text("invocations/0/toolExecutionNotifications/0/message/text"),
              HasSubstr(": 1001 of them"));
}

TEST(SarifReport, StopsBeforeTheFileIsTooLarge) {
  SarifRun run(reportOf({.message = std::string(5000, 'a')}, 2500));
  EXPECT_EQ(run.text("results/0/message/text"), std::string(4000, 'a') + "...");
  EXPECT_THAT(run.text("invocations/0/toolExecutionNotifications/0/message/text"),
              HasSubstr(": 276 of them"));
}

TEST(SarifReport, LeavesOutEditsBeforeFindings) {
  Fix fix{Safety::Safe, "mend it", {{1, 2, std::string(1'000'000, 'a')}}};
  SarifRun run(reportOf({.fix = fix}, 12));
  EXPECT_NE(run["results/7/fixes"], Value(nullptr));
  EXPECT_EQ(run["results/8/fixes"], Value(nullptr));
  EXPECT_NE(run["results/11"], Value(nullptr));
}

TEST(SarifReport, DoesNotFailTheRunForOneUnreadableFile) {
  SarifRun run({.files = {{.path = "good.pb"}}, .failures = {{"m.pb", {}, "the file is empty"}}});
  EXPECT_EQ(run["invocations/0/executionSuccessful"], Value(true));
  EXPECT_EQ(run.text("invocations/0/toolExecutionNotifications/0/level"), "error");
}

TEST(SarifReport, TellsOfUnreadableFiles) {
  SarifRun run({.failures = {{"m.pb", {}, "the file is empty"}}});
  EXPECT_EQ(run["invocations/0/executionSuccessful"], Value(false));
  EXPECT_EQ(run.text("invocations/0/toolExecutionNotifications/0/message/text"),
            "the file is empty");
}

} // namespace
} // namespace tftidy
