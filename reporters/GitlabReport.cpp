#include "diagnostics/Fingerprint.h"
#include "reporters/Digest.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {

static llvm::StringRef levelOf(Severity severity) {
  return severity == Severity::Error     ? "critical"
         : severity == Severity::Warning ? "minor"
                                         : "info";
}

void writeGitlabReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  llvm::ListSeparator comma(",");
  auto write = [&](const Finding &finding, llvm::StringRef level, llvm::StringRef path,
                   Fingerprinter &fingerprinter) {
    os << comma << "\n " << R"({"description": )" << JsonString{printable(headlineOf(finding))}
       << R"(, "check_name": )" << JsonString{finding.rule} << R"(, "fingerprint": ")"
       << fingerprinter.next(finding) << R"(", "severity": ")" << level
       << R"(", "location": {"path": )" << JsonString{path} << R"(, "lines": {"begin": )"
       << std::max(finding.place.position.line, 1U) << "}}}";
  };

  os << '[';
  for (const Failure &failure : report.failures) {
    std::string path = options.inRepository(failure.path);
    Fingerprinter fingerprinter(path);
    write({.rule = "unreadable", .message = failure.cause, .place = {.position = failure.position}},
          "blocker", path, fingerprinter);
  }
  for (const FileReport &file : report.files) {
    std::string path = options.inRepository(file.path);
    Fingerprinter fingerprinter(path); // GitLab shows the entries that share a fingerprint as one.
    for (const Finding &finding : file.findings)
      write(finding, levelOf(finding.severity), path, fingerprinter);
  }
  os << "\n]\n";
}

} // namespace tftidy
