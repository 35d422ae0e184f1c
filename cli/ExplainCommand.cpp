#include "cli/Command.h"
#include "driver/check/Check.h"
#include "driver/io/Output.h"
#include "reporters/RuleHelp.h"
#include "support/Messages.h"
#include "support/Suggest.h"

namespace tftidy {
namespace {

class ExplainCommand : public Command {
public:
  explicit ExplainCommand(ExtraRules extraRules) : extraRules(extraRules) {}

  llvm::StringRef name() const override { return "explain"; }
  llvm::StringRef summary() const override { return "Explain a rule, with examples"; }

  void declare(Arguments &arguments) override {
    arguments.single({"RULE", "", "A name that 'tf-tidy rules' lists"}, ruleName);
  }

  llvm::Expected<ExitStatus> run() override {
    std::vector<const RuleInfo *> rules = ruleCatalog(extraRules);
    auto names = llvm::map_to_vector(rules, [](const RuleInfo *rule) { return rule->name; });
    auto *found = llvm::find(names, ruleName);
    if (found == names.end()) {
      std::string advice = didYouMean(nearestOrLongerName(ruleName, names, ruleName.size() / 4));
      return llvm::createStringError("there is no rule " + quote(ruleName) +
                                     (advice.empty() ? "; 'tf-tidy rules' lists them" : advice));
    }
    const RuleInfo *rule = rules[found - names.begin()];
    if (llvm::Error error =
            writeOutput(standardOutput, [&](llvm::raw_ostream &os) { os << ruleHelpText(*rule); }))
      return error;
    return ExitStatus::Success;
  }

private:
  ExtraRules extraRules;
  std::string ruleName;
};

} // namespace

std::unique_ptr<Command> makeExplainCommand(ExtraRules extraRules) {
  return std::make_unique<ExplainCommand>(extraRules);
}

} // namespace tftidy
