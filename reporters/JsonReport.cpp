// Written straight to the stream, one finding a line: there may be hundreds of thousands.

#include "reporters/Escape.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

void writeOrNull(llvm::raw_ostream &os, llvm::StringRef text) {
  if (text.empty())
    os << "null";
  else
    os << JsonString{text};
}

void writePosition(llvm::raw_ostream &os, Position position) {
  if (!position)
    os << R"("line": null, "column": null)";
  else if (position.column == 0)
    os << R"("line": )" << position.line << R"(, "column": null)";
  else
    os << R"("line": )" << position.line << R"(, "column": )" << position.column;
}

void writePlace(llvm::raw_ostream &os, const Place &place) {
  writePosition(os, place.position);
  os << R"(, "node": )";
  if (place.node)
    os << JsonString{*place.node};
  else
    os << "null";
  os << R"(, "function": )";
  writeOrNull(os, place.function);
}

void writeFinding(llvm::raw_ostream &os, const Finding &finding, llvm::StringRef path) {
  os << R"({"rule": )" << JsonString{finding.rule} << R"(, "severity": ")"
     << toString(finding.severity) << R"(", "message": )" << JsonString{finding.message}
     << R"(, "file": )" << JsonString{path} << ", ";
  writePlace(os, finding.place);
  os << R"(, "meta_graph": )";
  writeOrNull(os, finding.metaGraph);
  os << R"(, "related": [)";
  llvm::interleaveComma(finding.related, os, [&](const Related &related) {
    os << '{';
    writePlace(os, related.place);
    os << R"(, "message": )" << JsonString{related.message} << '}';
  });
  os << R"(], "fix": null})";
}

} // namespace

void writeJsonReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &) {
  os << "{\"schema\": 1,\n \"files\": [";
  llvm::interleaveComma(report.files, os,
                        [&](const FileReport &file) { os << JsonString{file.path}; });

  os << "],\n \"failures\": [";
  llvm::interleaveComma(report.failures, os, [&](const Failure &failure) {
    os << R"({"file": )" << JsonString{failure.path} << ", ";
    writePosition(os, failure.position);
    os << R"(, "message": )" << JsonString{failure.cause} << '}';
  });

  os << "],\n \"findings\": [";
  llvm::ListSeparator comma(",");
  for (const FileReport &file : report.files)
    for (const Finding &finding : file.findings)
      writeFinding(os << comma << "\n  ", finding, file.path);
  os << "]}\n";
}

} // namespace tftidy
