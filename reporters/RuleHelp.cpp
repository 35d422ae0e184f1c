#include "reporters/RuleHelp.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace tftidy {
namespace {

constexpr std::size_t lineWidth = 100;

/// Breaks each line that is too long at a space. Indented lines and tables are left as they are.
std::string wrap(llvm::StringRef prose) {
  std::string wrapped;
  for (llvm::StringRef line : llvm::split(prose.trim('\n'), '\n')) {
    while (line.size() > lineWidth && !line.starts_with(" ") && !line.starts_with("|")) {
      std::size_t space = line.rfind(' ', lineWidth + 1);
      if (space == llvm::StringRef::npos)
        break;
      wrapped += line.take_front(space).str() + "\n";
      line = line.drop_front(space).ltrim(' ');
    }
    wrapped += line.str() + "\n";
  }
  return wrapped;
}

std::string fenced(llvm::StringRef example) {
  bool isMlir = example.contains("func.func") || example.ltrim().starts_with("module");
  return (isMlir ? "```mlir\n" : "```textproto\n") + reindent(example, "") + "```\n";
}

} // namespace

std::string reindent(llvm::StringRef example, llvm::StringRef indent) {
  auto lines = llvm::split(example.ltrim('\n').rtrim(), '\n');
  std::size_t shared = llvm::StringRef::npos;
  for (llvm::StringRef line : lines)
    shared = std::min(shared, line.find_first_not_of(' '));

  std::string text;
  for (llvm::StringRef line : lines)
    text += (line.size() > shared ? indent + line.substr(shared) + "\n" : "\n").str();
  return text;
}

std::string reportedLabel(const RuleInfo &rule) {
  return rule.exampleFlags.empty() ? "Reported:"
                                   : "Reported, with `" + rule.exampleFlags.str() + "`:";
}

std::string ruleHelpText(const RuleInfo &rule) {
  std::string help;
  llvm::raw_string_ostream os(help);
  os << rule.name << " (" << toString(rule.severity) << ")\n\n"
     << wrap(rule.summary) << '\n'
     << wrap(rule.why) << "\nWhat to do:\n\n"
     << wrap(rule.remedy);
  if (!rule.bad.empty())
    os << '\n'
       << reportedLabel(rule) << "\n\n"
       << reindent(rule.bad, "    ") << "\nNot reported:\n\n"
       << reindent(rule.good, "    ");
  return help;
}

std::string ruleHelpMarkdown(const RuleInfo &rule) {
  std::string help;
  llvm::raw_string_ostream os(help);
  os << wrap(rule.summary) << '\n' << wrap(rule.why) << "\n**What to do**\n\n" << wrap(rule.remedy);
  if (!rule.bad.empty())
    os << '\n'
       << reportedLabel(rule) << "\n\n"
       << fenced(rule.bad) << "\nNot reported:\n\n"
       << fenced(rule.good);
  return help;
}

void writeRuleList(llvm::raw_ostream &os, llvm::ArrayRef<const RuleInfo *> rules) {
  std::size_t nameWidth = 0;
  for (const RuleInfo *rule : rules)
    nameWidth = std::max(nameWidth, rule->name.size());
  for (const RuleInfo *rule : rules)
    os << llvm::left_justify(rule->name, nameWidth) << "  "
       << llvm::left_justify(toString(rule->severity), toString(Severity::Warning).size()) << "  "
       << rule->summary << '\n';
}

void writeRulesPage(llvm::raw_ostream &os, llvm::ArrayRef<const RuleInfo *> rules) {
  os << "# Rules\n\n"
        "<!-- Do not edit. Made by: tf-tidy rules --format markdown > docs/rules.md -->\n\n"
        "`tf-tidy explain RULE` prints any of these in the terminal.\n\n"
        "| Rule | Severity | What it finds |\n"
        "| --- | --- | --- |\n";
  for (const RuleInfo *rule : rules)
    os << "| [" << rule->name << "](#" << rule->name << ") | " << toString(rule->severity) << " | "
       << llvm::join(llvm::split(rule->summary, '|'), "\\|") << " |\n";
  for (const RuleInfo *rule : rules)
    os << "\n## " << rule->name << "\n\nSeverity: " << toString(rule->severity) << ".\n\n"
       << ruleHelpMarkdown(*rule);
}

} // namespace tftidy
