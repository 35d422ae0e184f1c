#include "cli/SharedFlags.h"

#include "cli/ConfigurationFile.h"
#include "reporters/Reporter.h"

#include "llvm/Support/Process.h"

namespace tftidy {

void CriteriaFlags::declareConfiguration(Arguments &arguments) {
  arguments.single({"--config", "FILE", "Read this configuration, not the nearest tf-tidy.toml"},
                   configuration);
  arguments.flag("--isolated", "Read no configuration", isIsolated);
}

void CriteriaFlags::declareRuntime(Arguments &arguments, CheckOptions &options) {
  arguments.single({"--target-version", "X.Y", "The release of TensorFlow that is to load it"},
                   options.targetVersion);
  arguments.commaList(
      {"--runtime-ops", "OP,...", "The custom ops that it has; each may be a glob or a package"},
      options.runtimeOps);
}

void CriteriaFlags::declareUse(Arguments &arguments, CheckOptions &options) {
  arguments.repeated({"--fetch", "NAME", "A node to run; all of them make one Session.run"},
                     options.fetches);
  arguments.commaList({"--devices", "DEVICE,...", "The devices that the model is to run on"},
                      options.devices);
  arguments.toggle("soft-placement", "Whether to judge as with allow_soft_placement=True",
                   options.softPlacement);
  arguments.repeated({"--op-library", "FILE", "An OpList with the signatures of custom ops"},
                     options.opLibraries);
  declareConfiguration(arguments);
}

void CriteriaFlags::declare(Arguments &arguments, CheckOptions &options) {
  arguments.commaList({"--select", "RULE,...", "Run only these rules; each may be a glob"},
                      options.select);
  arguments.commaList({"--ignore", "RULE,...", "Do not run these rules"}, options.ignore);
  arguments.commaList(
      {"--severity", "RULE=LEVEL,...", "Report a rule's findings as error, warning or note"},
      severities);
  arguments.repeated(
      {"--feed", "NAME", "A tensor that some step is given; a fix must keep its meaning"},
      options.feeds);
  declareUse(arguments, options);
  declareRuntime(arguments, options);
  arguments.repeated({"--exclude", "PATTERN", "Leave this out of searches; as in .gitignore"},
                     options.exclude);
  arguments.flag("--force-exclude", "Pass over a named file too, if it is excluded or no model",
                 options.filtersNamedFiles);
  arguments.toggle("gitignore", "Whether searches leave out what git ignores (default: they do)",
                   options.honoursGitignore);
}

llvm::Error CriteriaFlags::complete(CheckOptions &options) const {
  for (llvm::StringRef change : severities) {
    auto [rules, level] = change.split('=');
    if (!parseSeverity(level))
      return llvm::createStringError("--severity: '" + change +
                                     "' is not RULE=error, RULE=warning or RULE=note");
    options.severities.push_back({rules.str(), *parseSeverity(level)});
  }
  if (isIsolated)
    return configuration.empty()
               ? llvm::Error::success()
               : llvm::createStringError("--config and --isolated exclude each other");
  return (configuration.empty() ? findConfiguration(options.extraRules)
                                : readConfiguration(configuration, options.extraRules))
      .moveInto(options.configuration);
}

void VerdictFlags::declare(Arguments &arguments) {
  arguments.choice("--fail-on", "The least severity that gives exit status 1 (default: error)",
                   {"error", "warning", "note", "never"}, failOn);
  arguments.flag("--show-all", "Fold nothing in a text report", showAll);
  arguments.choice("--color", "When to colour text", {"auto", "always", "never"}, color);
}

void VerdictFlags::complete(const Configuration &configuration) {
  if (failOn.empty())
    failOn = configuration.failOn.empty() ? "error" : configuration.failOn;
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
