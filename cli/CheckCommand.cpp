#include "cli/Command.h"
#include "cli/Version.h"
#include "driver/Check.h"
#include "driver/Output.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace tftidy {
namespace {

class CheckCommand : public Command {
public:
  llvm::StringRef name() const override { return "check"; }
  llvm::StringRef summary() const override { return "Report the faults of models"; }

  void declare(Arguments &arguments) override {
    std::vector<std::string> formats;
    for (const ReportFormat &known : reportFormats)
      formats.push_back(known.name.str());

    arguments.repeated({"PATH", "",
                        "A GraphDef, MetaGraphDef, SavedModel or MLIR file; a folder to search; "
                        "or - for standard input"},
                       paths);
    arguments.commaList({"--select", "GLOB,...", "Run only these rules"}, options.select);
    arguments.commaList({"--ignore", "GLOB,...", "Do not run these rules"}, options.ignore);
    arguments.repeated({"--fetch", "NAME", "A node to run; all of them make one Session.run"},
                       options.fetches);
    arguments.commaList({"--devices", "DEVICE,...", "The devices that the model is to run on"},
                        options.devices);
    arguments.flag("--soft-placement", "Judge as with allow_soft_placement=True",
                   options.softPlacement);
    arguments.flag("--split-input-file", "Check each part of an MLIR file between '// -----' lines",
                   options.splitInputFile);
    arguments.choice("--fail-on", "The least severity that gives exit status 1",
                     {"error", "warning", "note", "never"}, failOn);
    arguments.choice("--format", "The form of the report", formats, format);
    arguments.single({"-o,--output", "FILE", "Write the report there, not to standard output"},
                     output);
    arguments.flag("--show-all", "Fold nothing in a text report", showAll);
    arguments.choice("--color", "When to colour text", {"auto", "always", "never"}, color);
  }

  llvm::Expected<ExitStatus> run() override {
    llvm::Expected<Report> report = check(paths, options);
    if (!report)
      return report.takeError();

    for (const Failure &failure : report->failures)
      writeFailure(llvm::errs(), failure, usesColor(llvm::errs().is_displayed()));
    if (llvm::Error error = write(*report))
      return error;

    if (!report->failures.empty())
      return ExitStatus::Trouble;
    return fails(*report) ? ExitStatus::Findings : ExitStatus::Success;
  }

private:
  bool usesColor(bool onTerminal) const {
    if (color != "auto")
      return color == "always";
    return onTerminal && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
           llvm::sys::Process::GetEnv("TERM") != "dumb";
  }

  bool overwritesInput(const Report &report) const {
    auto isOutput = [&](const auto &input) {
      return llvm::sys::fs::equivalent(input.path, output);
    };
    return output != standardOutput &&
           (llvm::any_of(report.files, isOutput) || llvm::any_of(report.failures, isOutput));
  }

  llvm::Error write(const Report &report) const {
    if (overwritesInput(report))
      return llvm::createStringError("the report would replace '" + output +
                                     "', which is an input");

    llvm::SmallString<128> workingFolder;
    std::ignore = llvm::sys::fs::current_path(workingFolder); // Without it, paths stay absolute.
    std::vector<const RuleInfo *> rules = ruleCatalog();
    ReportOptions style{.rules = rules,
                        .toolVersion = version,
                        .workingFolder = workingFolder,
                        .color = usesColor(output == standardOutput && llvm::outs().is_displayed()),
                        .showAll = showAll};
    const ReportFormat *chosen = llvm::find_if(
        reportFormats, [&](const ReportFormat &known) { return known.name == format; });
    return writeOutput(output, [&](llvm::raw_ostream &os) { chosen->write(os, report, style); });
  }

  bool fails(const Report &report) const {
    std::optional<Severity> least = parseSeverity(failOn);
    return least && llvm::any_of(report.files, [&](const FileReport &file) {
             return llvm::any_of(file.findings,
                                 [&](const Finding &found) { return found.severity >= *least; });
           });
  }

  std::vector<std::string> paths;
  CheckOptions options;
  std::string failOn = "error";
  std::string format = reportFormats[0].name.str();
  std::string output = standardOutput.str();
  std::string color = "auto";
  bool showAll = false;
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() { return std::make_unique<CheckCommand>(); }

} // namespace tftidy
