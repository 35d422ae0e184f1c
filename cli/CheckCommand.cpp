#include "cli/Command.h"
#include "cli/SharedFlags.h"
#include "cli/Version.h"
#include "driver/Check.h"
#include "driver/Output.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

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
    declareCriteria(arguments, options);
    arguments.flag("--split-input-file", "Check each part of an MLIR file between '// -----' lines",
                   options.splitInputFile);

    arguments.choice("--format", "The form of the report", formats, format);
    arguments.single({"-o,--output", "FILE", "Write the report there, not to standard output"},
                     output);
    verdict.declare(arguments);
  }

  llvm::Expected<ExitStatus> run() override {
    options.wantsEdits = format == "sarif";
    llvm::Expected<Report> report = check(paths, options);
    if (!report)
      return report.takeError();
    verdict.printFailures(*report);
    if (llvm::Error error = write(*report))
      return error;
    return verdict.statusOf(*report);
  }

private:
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
    ReportOptions style{
        .rules = rules,
        .toolVersion = version,
        .workingFolder = workingFolder,
        .color = verdict.usesColor(output == standardOutput && llvm::outs().is_displayed()),
        .showAll = verdict.showAll};
    const ReportFormat *chosen = llvm::find_if(
        reportFormats, [&](const ReportFormat &known) { return known.name == format; });
    return writeOutput(output, [&](llvm::raw_ostream &os) { chosen->write(os, report, style); });
  }

  std::vector<std::string> paths;
  CheckOptions options;
  std::string format = reportFormats[0].name.str();
  std::string output = standardOutput.str();
  VerdictFlags verdict;
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() { return std::make_unique<CheckCommand>(); }

} // namespace tftidy
