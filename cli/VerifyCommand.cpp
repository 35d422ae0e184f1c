#include "cli/RunFlags.h"
#include "driver/io/Output.h"
#include "reporters/Reporter.h"

namespace tftidy {
namespace {

class VerifyCommand : public Command {
public:
  llvm::StringRef name() const override { return "verify"; }
  llvm::StringRef summary() const override {
    return "Run a model beside its fix, and compare them";
  }

  void declare(Arguments &arguments) override {
    arguments.single({"ORIGINAL", "", "A model"}, original);
    arguments.single({"FIXED", "", "The model that should give the same results"}, fixed);
    flags.declare(arguments);
    flags.declareFeeds(arguments);
    arguments.choice("--format", "The form of the report", {"text", "json"}, format);
    arguments.flag("--show-all", "List every step, and all that was not covered", showsAll);
  }

  llvm::Expected<ExitStatus> run() override {
    llvm::Expected<VerifyOptions> options = flags.options();
    if (!options)
      return options.takeError();
    llvm::Expected<Verification> result = verify(original, fixed, *options);
    flags.run.endProgress();
    if (!result)
      return result.takeError();
    if (llvm::Error error = writeOutput(standardOutput, [&](llvm::raw_ostream &os) {
          if (format == "text")
            return writeTextVerification(os, *result, showsAll);
          writeJsonVerification(os, *result);
          os << '\n';
        }))
      return error;
    return statusOf(*result);
  }

private:
  std::string original;
  std::string fixed;
  VerifyFlags flags;
  std::string format = "text";
  bool showsAll = false;
};

} // namespace

std::unique_ptr<Command> makeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

} // namespace tftidy
