#include "cli/SharedFlags.h"

#include "reporters/Reporter.h"

#include "llvm/Support/Process.h"

namespace tftidy {

void declareCriteria(Arguments &arguments, CheckOptions &options) {
  arguments.commaList({"--select", "GLOB,...", "Run only these rules"}, options.select);
  arguments.commaList({"--ignore", "GLOB,...", "Do not run these rules"}, options.ignore);
  arguments.repeated({"--fetch", "NAME", "A node to run; all of them make one Session.run"},
                     options.fetches);
  arguments.commaList({"--devices", "DEVICE,...", "The devices that the model is to run on"},
                      options.devices);
  arguments.flag("--soft-placement", "Judge as with allow_soft_placement=True",
                 options.softPlacement);
  arguments.repeated(
      {"--feed", "NAME", "A tensor that some step is given; a fix must keep its meaning"},
      options.feeds);
}

void VerdictFlags::declare(Arguments &arguments) {
  arguments.choice("--fail-on", "The least severity that gives exit status 1",
                   {"error", "warning", "note", "never"}, failOn);
  arguments.flag("--show-all", "Fold nothing in a text report", showAll);
  arguments.choice("--color", "When to colour text", {"auto", "always", "never"}, color);
}

bool VerdictFlags::usesColor(bool onTerminal) const {
  if (color != "auto")
    return color == "always";
  return onTerminal && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
         llvm::sys::Process::GetEnv("TERM") != "dumb";
}

void VerdictFlags::printFailures(const Report &report) const {
  for (const Failure &failure : report.failures)
    writeFailure(llvm::errs(), failure, usesColor(llvm::errs().is_displayed()));
}

ExitStatus VerdictFlags::statusOf(const Report &report) const {
  if (!report.failures.empty())
    return ExitStatus::Trouble;
  std::optional<Severity> least = parseSeverity(failOn);
  bool fails = least && llvm::any_of(report.files, [&](const FileReport &file) {
                 return llvm::any_of(
                     file.findings, [&](const Finding &found) { return found.severity >= *least; });
               });
  return fails ? ExitStatus::Findings : ExitStatus::Success;
}

} // namespace tftidy
