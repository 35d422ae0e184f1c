#pragma once

#include "reporters/Reporter.h"

#include <string>

namespace tftidy {

inline constexpr RuleInfo sampleRule{
    .name = "graph-sample",
    .severity = Severity::Error,
    .summary = "A `|` is lost.",
    .why = "First reason.\n\nSecond reason.",
    .remedy = "Put it back.",
    .bad = "\n  node {\n    name: 'a'\n  }\n",
    .good = "func.func @main()",
    .exampleFlags = "--fetch a",
};

/// One error with a related place, then one warning, in a text file.
inline Report sampleReport() {
  Finding error{.rule = sampleRule.name,
                .severity = Severity::Error,
                .message = "'b' is wrong",
                .place = {"b", "f", {12, 3}},
                .related = {{{"a", "f", {2, 3}}, "because of 'a'"}},
                .metaGraph = "serve"};
  Finding warning{
      .rule = "ref-sample", .severity = Severity::Warning, .message = "the file is odd"};
  return {.files = {{.path = "m.pbtxt",
                     .findings = {error, warning},
                     .sourceLines = {{2, "  name: 'a'"}, {12, "  name: 'b'\r"}}}}};
}

inline std::string render(decltype(ReportFormat::write) write, const Report &report,
                          const ReportOptions &options = {}) {
  std::string text;
  llvm::raw_string_ostream os(text);
  write(os, report, options);
  return text;
}

} // namespace tftidy
