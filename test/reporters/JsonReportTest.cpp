#include "test/reporters/Samples.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

TEST(JsonReport, HoldsEveryField) {
  Report report = sampleReport();
  report.failures.push_back({"bad.pbtxt", {4, 1}, "no \"good\""});
  EXPECT_EQ(render(writeJsonReport, report),
            R"({"schema": 1,
 "files": ["m.pbtxt"],
 "failures": [{"file": "bad.pbtxt", "line": 4, "column": 1, "message": "no \"good\""}],
 "findings": [
  {"rule": "graph-sample", "severity": "error", "message": "'b' is wrong", "file": "m.pbtxt", )"
            R"("line": 12, "column": 3, "node": "b", "function": "f", "meta_graph": "serve", )"
            R"("related": [{"line": 2, "column": 3, "node": "a", "function": "f", )"
            R"("message": "because of 'a'"}], "fix": null},
  {"rule": "ref-sample", "severity": "warning", "message": "the file is odd", "file": "m.pbtxt", )"
            R"("line": null, "column": null, "node": null, "function": null, "meta_graph": null, )"
            R"("related": [], "fix": null}]}
)");
}

TEST(JsonReport, IsWholeWhenEmpty) {
  EXPECT_EQ(render(writeJsonReport, {}),
            "{\"schema\": 1,\n \"files\": [],\n \"failures\": [],\n \"findings\": []}\n");
}

} // namespace
} // namespace tftidy
