#include "cli/Command.h"
#include "driver/check/Check.h"
#include "driver/io/Output.h"
#include "reporters/RuleHelp.h"

namespace tftidy {
namespace {

class RulesCommand : public Command {
public:
  explicit RulesCommand(ExtraRules extraRules) : extraRules(extraRules) {}

  llvm::StringRef name() const override { return "rules"; }
  llvm::StringRef summary() const override { return "List the rules"; }

  void declare(Arguments &arguments) override {
    arguments.choice("--format", "A line a rule, or every explanation", {"text", "markdown"},
                     format);
  }

  llvm::Expected<ExitStatus> run() override {
    auto *write = format == "markdown" ? writeRulesPage : writeRuleList;
    if (llvm::Error error = writeOutput(
            standardOutput, [&](llvm::raw_ostream &os) { write(os, ruleCatalog(extraRules)); }))
      return error;
    return ExitStatus::Success;
  }

private:
  ExtraRules extraRules;
  std::string format = "text";
};

} // namespace

std::unique_ptr<Command> makeRulesCommand(ExtraRules extraRules) {
  return std::make_unique<RulesCommand>(extraRules);
}

} // namespace tftidy
