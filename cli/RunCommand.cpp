#include "cli/Command.h"
#include "cli/RunFlags.h"
#include "driver/io/Output.h"
#include "driver/run/Run.h"
#include "reporters/Escape.h"

namespace tftidy {
namespace {

class RunCommand : public Command {
public:
  llvm::StringRef name() const override { return "run"; }
  llvm::StringRef summary() const override { return "Run a model, without TensorFlow"; }

  void declare(Arguments &arguments) override {
    arguments.single({"PATH", "", "A model, or - for standard input"}, path);
    arguments.repeated({"--feed", "NAME=FILE.npy", "Give a tensor, or an input of the signature"},
                       options.feeds);
    arguments.repeated({"--fetch", "NAME", "Compute a tensor, or an output of the signature"},
                       options.fetches);
    arguments.repeated({"--run", "NAME", "Run a node for its effect"}, options.targets);
    arguments.single({"--signature", "KEY", "Run this signature, or this MLIR function"},
                     options.signature);
    arguments.repeated({"--init", "NAME", "Run this node first, in a step of its own"},
                       options.initializers);
    arguments.single({"--scenario", "FILE.json", "Run these steps, in one session"},
                     options.scenario);
    arguments.single({"-o,--output", "DIR", "Write fetch K of step N to DIR/stepN-K.npy"},
                     options.outputFolder);
    flags.declare(arguments);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = flags.settings().moveInto(options.settings))
      return error;
    llvm::Expected<RunReport> report = runModel(path, options);
    flags.endProgress();
    if (!report)
      return report.takeError();
    if (llvm::Error error =
            writeOutput(standardOutput, [&](llvm::raw_ostream &os) { write(os, *report); }))
      return error;
    if (!report->failure)
      return ExitStatus::Success;
    llvm::errs() << "tf-tidy: error: " << printable(*report->failure) << '\n';
    return ExitStatus::Findings;
  }

private:
  void write(llvm::raw_ostream &os, const RunReport &report) const {
    for (const RunReport::Fetched &value : report.values) {
      if (!options.scenario.empty())
        os << "step " << value.step << ": ";
      os << printable(value.name) << " = " << printable(value.summary) << '\n';
    }
    if (!report.placement.empty())
      os << printable(report.placement) << '\n';
  }

  std::string path;
  RunOptions options;
  RunFlags flags;
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(); }

} // namespace tftidy
