#include "cli/ReportFlags.h"

#include "cli/Version.h"
#include "driver/io/Output.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

std::vector<std::string> formatNames() {
  std::vector<std::string> names;
  for (const ReportFormat &known : reportFormats)
    names.push_back(known.name.str());
  return names;
}

const ReportFormat *formatNamed(llvm::StringRef name) {
  const auto *found = std::ranges::find(reportFormats, name, &ReportFormat::name);
  return found == std::end(reportFormats) ? nullptr : found;
}

/// Where GitHub Actions or GitLab has checked the repository out, if we are inside that.
std::string checkoutAround(llvm::StringRef workingFolder) {
  for (const char *variable : {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"})
    if (std::string root = llvm::sys::Process::GetEnv(variable).value_or("");
        !root.empty() && workingFolder.starts_with(root + "/"))
      return root;
  return "";
}

bool isInput(llvm::StringRef path, const Report &report, llvm::ArrayRef<std::string> others) {
  auto isSame = [&](llvm::StringRef input) { return fs::equivalent(input, path); };
  return path != standardOutput && fs::exists(path) &&
         (std::ranges::any_of(report.files, isSame, &FileReport::path) ||
          std::ranges::any_of(report.failures, isSame, &Failure::path) ||
          llvm::any_of(others, isSame));
}

} // namespace

void ReportFlags::declare(Arguments &arguments) {
  arguments.choice("--format", "The form of the report", formatNames(), format);
  arguments.repeated({"-o,--output", "[FORMAT=]FILE",
                      "Write the report there, not to standard output; with FORMAT=, write one "
                      "more report"},
                     outputs);
  arguments.flag("--statistics", "Count the findings of each rule, in place of listing them",
                 statistics);
}

llvm::Error ReportFlags::complete() {
  std::optional<std::string> mainPath;
  for (llvm::StringRef output : outputs) {
    auto [name, path] = output.split('=');
    if (name == output || !llvm::all_of(name, llvm::isAlpha))
      mainPath = output;
    else if (!formatNamed(name) || path.empty())
      return llvm::createStringError("--output: '" + output + "' is not FORMAT=FILE, with one of " +
                                     llvm::join(formatNames(), ", "));
    else
      destinations.push_back({formatNamed(name), path.str()});
  }
  if (mainPath || !std::ranges::count(destinations, standardOutput.str(), &Destination::path))
    destinations.push_back({formatNamed(format), mainPath.value_or(standardOutput.str())});

  llvm::StringSet<> taken;
  for (const Destination &destination : destinations)
    if (!taken.insert(llvm::sys::path::remove_leading_dotslash(destination.path)).second)
      return llvm::createStringError("--output: two reports would go to '" + destination.path +
                                     "'");
  return llvm::Error::success();
}

bool ReportFlags::writes(llvm::StringRef formatName) const {
  return std::ranges::count(destinations, formatNamed(formatName), &Destination::format) > 0;
}

llvm::Error ReportFlags::write(const Report &report, const VerdictFlags &verdict,
                               ExtraRules extraRules,
                               llvm::ArrayRef<std::string> otherInputs) const {
  for (const Destination &destination : destinations)
    if (isInput(destination.path, report, otherInputs))
      return llvm::createStringError("the report would replace '" + destination.path +
                                     "', which is an input");

  llvm::SmallString<128> workingFolder;
  std::ignore = fs::current_path(workingFolder); // Without it, paths stay absolute.
  std::string checkout = checkoutAround(workingFolder);
  std::vector<const RuleInfo *> rules = ruleCatalog(extraRules);
  ReportOptions style{.rules = rules,
                      .toolVersion = version,
                      .workingFolder = workingFolder,
                      .repositoryRoot = checkout,
                      .failOn = parseSeverity(verdict.failOn),
                      .showAll = verdict.showAll,
                      .statistics = statistics};
  if (statistics && !writes("text") && !writes("json"))
    writeTextReport(llvm::errs(), report, style);

  llvm::Error failures = llvm::Error::success();
  for (const auto &[chosen, path] : destinations) {
    style.color = verdict.usesColor(path == standardOutput && llvm::outs().is_displayed());
    failures = llvm::joinErrors(std::move(failures), writeOutput(path, [&](llvm::raw_ostream &os) {
                                  chosen->write(os, report, style);
                                }));
  }
  return failures;
}

} // namespace tftidy
