#include "reporters/Digest.h"

#include "reporters/Escape.h"
#include "support/Messages.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace tftidy {

std::vector<Listed> mostSevereFirst(const Report &report) {
  std::vector<Listed> listed;
  for (Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    for (const FileReport &file : report.files)
      for (const Finding &finding : file.findings)
        if (finding.severity == severity)
          listed.push_back({&file, &finding});
  return listed;
}

std::vector<RuleCount> countByRule(const Report &report) {
  std::map<std::pair<llvm::StringRef, Severity>, std::pair<RuleCount, const FileReport *>> tallies;
  for (const FileReport &file : report.files) {
    for (const Finding &finding : file.findings) {
      auto &[count, lastFile] = tallies[{finding.rule, finding.severity}];
      count.rule = finding.rule;
      count.severity = finding.severity;
      ++count.findings;
      count.files += std::exchange(lastFile, &file) != &file ? 1 : 0;
      count.fixable += finding.fix ? 1 : 0;
    }
  }
  std::vector<RuleCount> counts;
  counts.reserve(tallies.size());
  for (const auto &[key, tally] : tallies)
    counts.push_back(tally.first);
  llvm::stable_sort(counts, [](const auto &a, const auto &b) { return a.findings > b.findings; });
  return counts;
}

Unlisted unlistedIn(const Report &report) {
  Unlisted total;
  for (const FileReport &file : report.files) {
    total.suppressed += file.unlisted.suppressed;
    total.baselined += file.unlisted.baselined;
    total.resolved += file.unlisted.resolved;
  }
  return total;
}

/// " (.onnx, .tflite)".
static std::string extensionsOf(llvm::ArrayRef<PassedOver> models) {
  std::set<std::string> extensions;
  for (const PassedOver &model : models) {
    llvm::StringRef path = model.path;
    path.consume_back_insensitive(".gz");
    if (model.what.empty())
      extensions.insert(printable(llvm::sys::path::extension(path).lower()));
  }
  return extensions.empty() ? "" : " (" + llvm::join(extensions, ", ") + ")";
}

std::string summaryOf(const Report &report) {
  std::vector<std::string> counts;
  for (Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    std::size_t count = 0;
    for (const FileReport &file : report.files)
      count += llvm::count_if(file.findings,
                              [&](const Finding &found) { return found.severity == severity; });
    if (count > 0)
      counts.push_back(pluralize(count, toString(severity)));
  }

  std::string summary = !counts.empty()                    ? llvm::join(counts, ", ")
                        : unlistedIn(report).baselined > 0 ? "No new findings"
                                                           : "No findings";
  summary += " in " + pluralize(report.files.size(), "file");
  if (report.files.empty())
    summary = "Nothing was checked";
  if (!report.failures.empty())
    summary += "; " + pluralize(report.failures.size(), "input") + " could not be read";
  if (!report.passedOver.empty())
    summary += "; passed over " + pluralize(report.passedOver.size(), "model file") +
               " of other kinds" + extensionsOf(report.passedOver);
  return summary + ".";
}

std::vector<std::string> remarksOnUnlisted(const Report &report) {
  auto [suppressed, baselined, resolved] = unlistedIn(report);
  std::vector<std::string> parts;
  if (baselined > 0)
    parts.push_back(llvm::utostr(baselined) + " in the baseline");
  if (suppressed > 0)
    parts.push_back(llvm::utostr(suppressed) + " suppressed");
  std::vector<std::string> remarks;
  if (!parts.empty())
    remarks.push_back("Not shown: " + llvm::join(parts, ", ") + ".");
  if (resolved > 0)
    remarks.push_back("The baseline has " + pluralize(resolved, "finding") +
                      " that the models no longer have; --write-baseline updates it.");
  return remarks;
}

std::string contextOf(const ModelLocation &place, llvm::StringRef message, llvm::StringRef function,
                      llvm::StringRef metaGraph) {
  std::vector<std::string> parts;
  if (place.node && !place.position && !message.contains("'" + *place.node + "'"))
    parts.push_back("at node '" + *place.node + "'");
  if (!function.empty())
    parts.push_back("in function '" + function.str() + "'");
  if (!metaGraph.empty())
    parts.push_back("in the meta graph tagged '" + metaGraph.str() + "'");
  return llvm::join(parts, ", ");
}

std::string headlineOf(const Finding &finding) {
  std::string context =
      contextOf(finding.place, finding.message, finding.place.function, finding.metaGraph);
  return context.empty() ? finding.message : finding.message + " (" + context + ")";
}

std::string repositoryPath(llvm::StringRef path, llvm::StringRef workingFolder,
                           llvm::StringRef root) {
  if (path == "<stdin>")
    return "stdin";
  llvm::SmallString<128> tidy = path;
  if (!root.empty())
    llvm::sys::path::make_absolute(workingFolder, tidy);
  llvm::sys::path::remove_dots(tidy, /*remove_dot_dot=*/true);
  llvm::StringRef relative = tidy;
  llvm::StringRef start = root.empty() ? workingFolder : root;
  if (relative.empty() || relative == start)
    return ".";
  if (!start.empty())
    relative.consume_front(start.rtrim('/').str() + "/");
  return relative.str();
}

} // namespace tftidy
