#include "reporters/Digest.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"
#include "support/Messages.h"

namespace tftidy {
namespace {

constexpr std::size_t mostRelated = 8;

/// The runner undoes percent escapes. Those of `special` would end a property.
std::string escaped(llvm::StringRef text, llvm::StringRef special = "") {
  std::string result;
  for (char c : printable(text))
    result += c == '%' || special.contains(c) ? "%" + llvm::toHex(llvm::StringRef(&c, 1))
                                              : std::string(1, c);
  return result;
}

/// Up to where the message starts. Without a line, the annotation is on the whole file.
llvm::raw_ostream &annotate(llvm::raw_ostream &os, Severity severity, llvm::StringRef path,
                            Position position, llvm::StringRef title) {
  os << "::" << (severity == Severity::Note ? "notice" : toString(severity))
     << " file=" << escaped(path, ":,");
  if (position)
    os << ",line=" << position.line;
  if (position && position.column != 0)
    os << ",col=" << position.column;
  // The log shows only the message, so that names the file too.
  return os << ",title=" << escaped(title, ":,") << "::" << escaped(path) << ": ";
}

} // namespace

void writeGithubReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  for (const Failure &failure : report.failures)
    annotate(os, Severity::Error, options.inRepository(failure.path), failure.position, "tf-tidy")
        << escaped(failure.cause) << '\n';
  for (auto [file, finding] : mostSevereFirst(report)) {
    annotate(os, finding->severity, options.inRepository(file->path), finding->place.position,
             "tf-tidy (" + finding->rule.str() + ")")
        << escaped(headlineOf(*finding)) << " [" << finding->rule << ']';
    for (const RelatedLocation &related : llvm::ArrayRef(finding->related).take_front(mostRelated))
      os << "%0A  note: " << escaped(related.message);
    if (finding->related.size() > mostRelated)
      os << "%0A  and " << pluralize(finding->related.size() - mostRelated, "more related place");
    if (finding->fix)
      os << "%0A  " << toString(finding->fix->safety)
         << " fix: " << escaped(finding->fix->description);
    os << '\n';
  }
  os << summaryOf(report) << '\n';
}

} // namespace tftidy
