// A suite for each file, and a case for each finding. A case fails if its finding fails the run,
// and is skipped otherwise, so that the report and the exit status agree.

#include "reporters/Digest.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {
namespace {

struct Totals {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Totals &totals) {
  return os << " tests=\"" << totals.tests << "\" failures=\"" << totals.failures << "\" errors=\""
            << totals.errors << "\" skipped=\"" << totals.skipped << '"';
}

Totals totalsOf(llvm::ArrayRef<FileReport> files, const ReportOptions &options) {
  Totals totals;
  for (const FileReport &file : files) {
    totals.tests += std::max<std::size_t>(file.findings.size(), 1);
    for (const Finding &finding : file.findings)
      ++(options.isFailure(finding) ? totals.failures : totals.skipped);
  }
  return totals;
}

llvm::raw_ostream &openCase(llvm::raw_ostream &os, llvm::StringRef name, llvm::StringRef path,
                            Position position) {
  os << "    <testcase name=\"" << Markup{name} << "\" classname=\"" << Markup{path} << "\" file=\""
     << Markup{path} << '"';
  return position ? os << " line=\"" << position.line << '"' : os;
}

void writeOutcome(llvm::raw_ostream &os, const Finding &finding, const ReportOptions &options) {
  std::string headline = headlineOf(finding);
  if (!options.isFailure(finding)) {
    os << "<skipped message=\"" << toString(finding.severity) << ": " << Markup{headline} << "\"/>";
    return;
  }
  os << "<failure type=\"" << finding.rule << "\" message=\"" << Markup{headline} << "\">"
     << toString(finding.severity) << ": " << Markup{headline};
  for (const RelatedLocation &related : finding.related)
    os << "\nnote: " << Markup{related.message};
  if (finding.fix)
    os << '\n' << toString(finding.fix->safety) << " fix: " << Markup{finding.fix->description};
  os << "</failure>";
}

void writeSuite(llvm::raw_ostream &os, const FileReport &file, const ReportOptions &options) {
  std::string path = options.inRepository(file.path);
  os << "  <testsuite name=\"" << Markup{path} << '"' << totalsOf(file, options) << ">\n";
  if (file.findings.empty())
    openCase(os, "tf-tidy", path, {}) << "/>\n";
  llvm::StringMap<unsigned> uses; // Some viewers show only one of the cases that share a name.
  for (const Finding &finding : file.findings) {
    std::string name = finding.rule.str() + (finding.subject.empty() ? "" : " ") + finding.subject;
    if (unsigned use = ++uses[name]; use > 1)
      name += " #" + std::to_string(use);
    writeOutcome(openCase(os, name, path, finding.place.position) << '>', finding, options);
    os << "</testcase>\n";
  }
  os << "  </testsuite>\n";
}

} // namespace

void writeJunitReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  Totals totals = totalsOf(report.files, options);
  totals.errors = report.failures.size();
  totals.tests += totals.errors;
  os << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tf-tidy\"" << totals
     << ">\n";
  for (const Failure &failure : report.failures) {
    std::string path = options.inRepository(failure.path);
    os << "  <testsuite name=\"" << Markup{path} << '"' << Totals{.tests = 1, .errors = 1} << ">\n";
    openCase(os, "tf-tidy", path, failure.position)
        << "><error message=\"" << Markup{failure.cause} << "\"/></testcase>\n  </testsuite>\n";
  }
  for (const FileReport &file : report.files)
    writeSuite(os, file, options);
  os << "</testsuites>\n";
}

} // namespace tftidy
