#include "cli/RunFlags.h"
#include "driver/io/Output.h"
#include "driver/lower/Lower.h"
#include "reporters/Escape.h"

namespace tftidy {
namespace {

class LowerCommand : public Command {
public:
  llvm::StringRef name() const override { return "lower"; }
  llvm::StringRef summary() const override { return "Print the kernels that a model runs"; }

  void declare(Arguments &arguments) override {
    arguments.single({"PATH", "", "A model, or - for standard input"}, path);
    arguments.choice("--to", "The stage to print", {"linalg", "llvm", "gpu", "ptx"}, options.stage);
    arguments.single({"--arch", "sm_NN", "The card that PTX is for (default: sm_80)"}, card);
    arguments.single({"--scenario", "FILE.json", "Run these steps in place of generated ones"},
                     options.scenario);
    flags.declareSession(arguments);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = flags.settings().moveInto(options.settings))
      return error;
    if (llvm::StringRef digits = card; !digits.consume_front("sm_") || digits.size() > 3 ||
                                       digits.getAsInteger(10, options.capability))
      return llvm::createStringError("--arch takes a name such as sm_90, and not '" + card + "'");
    llvm::Expected<Lowered> lowered = lower(path, options);
    flags.endProgress();
    if (!lowered)
      return lowered.takeError();
    for (const std::string &gap : lowered->gaps)
      llvm::errs() << "tf-tidy: warning: kernels may be missing, as " << printable(gap) << '\n';
    if (llvm::Error error =
            writeOutput(standardOutput, [&](llvm::raw_ostream &os) { os << lowered->text; }))
      return error;
    return ExitStatus::Success;
  }

private:
  std::string path;
  std::string card = "sm_80";
  LowerOptions options{.stage = "linalg"};
  RunFlags flags;
};

} // namespace

std::unique_ptr<Command> makeLowerCommand() { return std::make_unique<LowerCommand>(); }

} // namespace tftidy
