#include "diagnostics/Fingerprint.h"
#include "reporters/Digest.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"
#include "support/JsonOutput.h"

namespace tftidy {

static llvm::StringRef levelOf(Severity severity) {
  return severity == Severity::Error     ? "critical"
         : severity == Severity::Warning ? "minor"
                                         : "info";
}

static json::Output entryOf(const Finding &finding, llvm::StringRef level, llvm::StringRef path,
                            Fingerprinter &fingerprinter) {
  json::Output entry = json::object(5);
  entry["description"] = printable(headlineOf(finding));
  entry["check_name"] = finding.rule;
  entry["fingerprint"] = fingerprinter.next(finding);
  entry["severity"] = level;
  json::Output &location = entry["location"] = json::object(2);
  location["path"] = path;
  location["lines"]["begin"] = std::max(finding.place.position.line, 1U);
  return entry;
}

void writeGitlabReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  json::streamArray(os, [&](json::Emit emit) {
    for (const Failure &failure : report.failures) {
      std::string path = options.inRepository(failure.path);
      Fingerprinter fingerprinter(path);
      emit(entryOf(
          {.rule = "unreadable", .message = failure.cause, .place = {.position = failure.position}},
          "blocker", path, fingerprinter));
    }
    for (const FileReport &file : report.files) {
      std::string path = options.inRepository(file.path);
      Fingerprinter fingerprinter(path); // GitLab merges entries that share a fingerprint.
      for (const Finding &finding : file.findings)
        emit(entryOf(finding, levelOf(finding.severity), path, fingerprinter));
    }
  });
}

} // namespace tftidy
