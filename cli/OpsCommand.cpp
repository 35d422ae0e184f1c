#include "cli/Command.h"
#include "driver/io/Output.h"
#include "driver/run/Run.h"

namespace tftidy {
namespace {

class OpsCommand : public Command {
public:
  llvm::StringRef name() const override { return "ops"; }
  llvm::StringRef summary() const override { return "List the ops that can be run"; }

  void declare(Arguments &) override {}

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error =
            writeOutput(standardOutput, [](llvm::raw_ostream &os) { os << describeOps(); }))
      return error;
    return ExitStatus::Success;
  }
};

} // namespace

std::unique_ptr<Command> makeOpsCommand() { return std::make_unique<OpsCommand>(); }

} // namespace tftidy
