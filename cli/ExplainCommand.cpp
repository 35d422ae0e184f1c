#include "cli/Command.h"
#include "driver/Check.h"
#include "driver/Output.h"
#include "reporters/RuleHelp.h"

namespace tftidy {
namespace {

/// The rule that `name` is a misspelling of, or else the first whose name contains it.
const RuleInfo *nearestRule(llvm::ArrayRef<const RuleInfo *> rules, llvm::StringRef name) {
  auto distance = [&](const RuleInfo *rule) { return rule->name.edit_distance_insensitive(name); };
  const RuleInfo *nearest = *std::ranges::min_element(rules, {}, distance);
  if (distance(nearest) <= name.size() / 4)
    return nearest;
  const auto *longer =
      llvm::find_if(rules, [&](const RuleInfo *rule) { return rule->name.contains(name); });
  return longer == rules.end() ? nullptr : *longer;
}

class ExplainCommand : public Command {
public:
  explicit ExplainCommand(ExtraRules extraRules) : extraRules(extraRules) {}

  llvm::StringRef name() const override { return "explain"; }
  llvm::StringRef summary() const override { return "Explain a rule, with examples"; }

  void declare(Arguments &arguments) override {
    arguments.single({"RULE", "", "A name that 'tf-tidy rules' lists"}, ruleName);
  }

  llvm::Expected<ExitStatus> run() override {
    const RuleInfo *rule = nearestRule(ruleCatalog(extraRules), ruleName);
    if (!rule || rule->name != ruleName)
      return llvm::createStringError(
          "there is no rule '" + ruleName + "'; " +
          (rule ? "did you mean '" + rule->name.str() + "'?" : "'tf-tidy rules' lists them"));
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
