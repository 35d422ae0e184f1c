#include "cli/RunFlags.h"
#include "cli/SharedFlags.h"
#include "driver/export/Export.h"
#include "driver/io/Output.h"
#include "reporters/Escape.h"
#include "reporters/ExportSummary.h"

namespace tftidy {
namespace {

class ExportCommand : public Command {
public:
  explicit ExportCommand(ExtraRules extraRules) : options{.check = {.extraRules = extraRules}} {}

  llvm::StringRef name() const override { return "export"; }
  llvm::StringRef summary() const override {
    return "Make a SavedModel for TensorFlow 2 of an old model, or a frozen graph";
  }

  void declare(Arguments &arguments) override {
    arguments.single({"MODEL", "", "A SavedModel, a meta graph with its checkpoint, or a GraphDef"},
                     path);
    arguments.single({"-o", "OUT", "A new folder; with --freeze, a new file"}, options.output);
    arguments.repeated({"--input", "KEY=TENSOR", "An input of serving_default"}, options.inputs);
    arguments.repeated({"--output", "KEY=TENSOR", "An output; with none, the signatures are kept"},
                       options.outputs);
    arguments.repeated({"--constant", "NAME=VALUE", "Pin a placeholder, such as is_training=false"},
                       options.constants);
    arguments.flag("--freeze", "Write a GraphDef with the variables as constants", options.freezes);
    arguments.flag("--unsafe-fixes", "Also migrate the variables whose results may change",
                   options.allowsUnsafe);
    arguments.flag("--allow-uncompared", "Write it even if it can be neither run nor proved",
                   options.allowsUncompared);
    running.declareSession(arguments);
    arguments.repeated({"--op-library", "FILE", "An OpList with the signatures of custom ops"},
                       options.check.opLibraries);
    criteria.declareConfiguration(arguments);
    arguments.choice("--format", "The form of the summary", {"text", "json"}, format);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = criteria.complete(options.check))
      return error;
    if (llvm::Error error = running.settings().moveInto(options.run))
      return error;
    llvm::Expected<ExportReport> report = exportModel(path, options);
    running.endProgress();
    if (!report)
      return report.takeError();
    if (!report->failure.empty()) {
      llvm::errs() << printable(report->source) << ": error: " << printable(report->failure)
                   << '\n';
      for (const std::string &line : report->hints)
        llvm::errs() << printable(line) << '\n';
      return ExitStatus::Trouble;
    }
    if (llvm::Error error = writeOutput(standardOutput, [&](llvm::raw_ostream &os) {
          if (format == "json")
            writeJsonExport(os, *report);
          else
            writeTextExport(os, *report, {});
        }))
      return error;
    if (report->isWritten)
      return ExitStatus::Success;
    bool isUncompared =
        report->evidence == ExportReport::Evidence::None && !report->comparison.empty();
    return isUncompared ? ExitStatus::Trouble : ExitStatus::Findings;
  }

private:
  std::string path;
  ExportOptions options;
  RunFlags running;
  CriteriaFlags criteria;
  std::string format = "text";
};

} // namespace

std::unique_ptr<Command> makeExportCommand(ExtraRules extraRules) {
  return std::make_unique<ExportCommand>(extraRules);
}

} // namespace tftidy
