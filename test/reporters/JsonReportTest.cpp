#include "diagnostics/Fingerprint.h"
#include "reporters/JsonReader.h"
#include "test/reporters/Samples.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

TEST(JsonReport, HoldsEveryField) {
  Report report = sampleReport();
  report.failures.push_back({"bad.pbtxt", {4, 1}, "no \"good\""});
  report.files[0].findings[0].subject = "b@f";
  auto print = [&](std::size_t index) {
    return Fingerprinter().next(report.files[0].findings[index]);
  };
  EXPECT_EQ(
      render(writeJsonReport, report),
      R"({"schema": 1,
 "files": ["m.pbtxt"],
 "failures": [{"file": "bad.pbtxt", "line": 4, "column": 1, "message": "no \"good\""}],
 "findings": [
  {"rule": "graph-sample", "severity": "error", "message": "'b' is wrong", "file": "m.pbtxt", )"
      R"("line": 12, "column": 3, "node": "b", "function": "f", "meta_graph": "serve", )"
      R"("related": [{"line": 2, "column": 3, "node": "a", "function": "f", )"
      R"("message": "because of 'a'"}], "fix": null, "subject": "b@f", "fingerprint": ")" +
          print(0) +
          R"("},
  {"rule": "ref-sample", "severity": "warning", "message": "the file is odd", "file": "m.pbtxt", )"
          R"("line": null, "column": null, "node": null, "function": null, "meta_graph": null, )"
          R"("related": [], "fix": null, "subject": "", "fingerprint": ")" +
          print(1) + R"("}]}
)");
}

TEST(JsonReport, IsWholeWhenEmpty) {
  EXPECT_EQ(render(writeJsonReport, {}),
            "{\"schema\": 1,\n \"files\": [],\n \"failures\": [],\n \"findings\": []}\n");
}

TEST(JsonReport, IsReadBackWhole) {
  Report report = sampleReport();
  report.files[0].findings[1].rule = sampleRule.name;
  report.files[0].findings[1].fix = {Safety::Unsafe, "fix it"};
  report.files[0].unlisted = {1, 2, 3};
  report.failures.push_back({"bad.pbtxt", {4, 1}, "no good"});
  report.shard = {2, 3};
  std::string text = render(writeJsonReport, report);
  EXPECT_EQ(render(writeJsonReport, llvm::cantFail(readJsonReport(text, &sampleRule))), text);
}

TEST(JsonReport, IsRefusedWithThePlaceOfItsFault) {
  auto refusal = [](const std::string &members) {
    return llvm::toString(
        readJsonReport(R"({"schema": 1, "files": ["m"], )" + members + "}", &sampleRule)
            .takeError());
  };
  std::string start = R"("findings": [{"file": "m", "rule": "graph-sample", "message": "", )";
  EXPECT_EQ(refusal(R"("failures": [])"), "missing value at report.findings");
  EXPECT_EQ(refusal(R"("findings": [1])"), "expected an object at report.findings[0]");
  EXPECT_EQ(refusal(R"("findings": [{"file": "n"}])"), "unlisted file at report.findings[0].file");
  EXPECT_EQ(refusal(start + R"("severity": "odd"}])"),
            "unknown value at report.findings[0].severity");
  EXPECT_EQ(refusal(start + R"("severity": "note", "drawing": {"edges": [)"
                            R"({"from": 0, "to": 0, "kind": "value"}]}}])"),
            "no such node at report.findings[0].drawing.edges[0].to");
  EXPECT_THAT(refusal(R"("x": )" + std::string(100'000, '[')), testing::HasSubstr("invalid JSON"));
  std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
  EXPECT_EQ(refusal(R"("findings": )" + deep), "expected an object at report.findings[0]");
}

} // namespace
} // namespace tftidy
