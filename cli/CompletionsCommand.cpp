#include "cli/Command.h"
#include "driver/io/Output.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

using Argument = Arguments::Argument;

struct Usage {
  std::string name;
  std::string summary;
  std::vector<Argument> arguments; ///< With rule names among the choices, where they are wanted.
};

std::vector<Usage> usagesOf(ExtraRules extraRules) {
  std::vector<Usage> usages;
  for (const std::unique_ptr<Command> &command : makeCommands(extraRules)) {
    Arguments arguments;
    bool wantsHelp = false;
    command->declare(arguments);
    arguments.flag("-h,--help", "Print the help", wantsHelp);
    for (Argument &argument : arguments.all)
      if (argument.names == "RULE" || argument.placeholder == "RULE" ||
          argument.placeholder == "RULE,...")
        for (const RuleInfo *rule : ruleCatalog(extraRules))
          argument.choices.push_back(rule->name.str());
    usages.push_back({command->name().str(), command->summary().str(), std::move(arguments.all)});
  }
  return usages;
}

std::string namesOf(const Argument &argument, llvm::StringRef separator) {
  return llvm::join(llvm::split(argument.names, ','), separator);
}

/// `text` with a backslash before each of the `special` characters.
std::string escaped(llvm::StringRef text, llvm::StringRef special) {
  std::string result;
  for (char c : text)
    result += (special.contains(c) ? "\\" : "") + std::string(1, c);
  return result;
}

/// Where nothing is offered, bash falls back on the names of files.
void writeBash(llvm::raw_ostream &os, llvm::ArrayRef<Usage> usages) {
  os << "_tf_tidy() {\n  local word=$2 previous=$3 options= words=\n"
        "  if ((COMP_CWORD == 1)); then\n    options='--help --version' words='";
  llvm::interleave(usages, os, [&](const Usage &usage) { os << usage.name; }, " ");
  os << "'\n  else\n    case ${COMP_WORDS[1]} in\n";
  for (const Usage &usage : usages) {
    os << "    " << usage.name << ")\n";
    for (const Argument &argument : usage.arguments) {
      if (!argument.isPositional())
        os << "      options+=' " << namesOf(argument, " ") << "'\n";
      else if (!argument.choices.empty())
        os << "      words='" << llvm::join(argument.choices, " ") << "'\n";
    }
    os << "      case $previous in\n";
    for (const Argument &argument : usage.arguments)
      if (!argument.isPositional() && argument.takesValue())
        os << "      " << namesOf(argument, " | ") << ") words='"
           << llvm::join(argument.choices, " ") << "' ;;\n";
    os << "      esac\n      ;;\n";
  }
  os << "    esac\n  fi\n  [[ $word == -* ]] && words=$options\n"
        "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
        "complete -o default -F _tf_tidy tf-tidy\n";
}

void writeZshArgument(llvm::raw_ostream &os, const Argument &argument) {
  std::string values =
      argument.choices.empty() ? "_files" : "(" + llvm::join(argument.choices, " ") + ")";
  for (llvm::StringRef name : llvm::split(argument.names, ',')) {
    std::string spec = argument.isList() ? "*" : "";
    if (!argument.isPositional())
      spec += name.str() + "[" + escaped(argument.help, "[]") + "]";
    if (argument.takesValue())
      spec += ":" + (argument.isPositional() ? name.str() : "value") + ":" + values;
    os << " \\\n    \"" << escaped(spec, "\"$`\\") << '"';
  }
}

void writeZsh(llvm::raw_ostream &os, llvm::ArrayRef<Usage> usages) {
  os << "#compdef tf-tidy\n\nif ((CURRENT == 2)); then\n  local -a subcommands=(\n";
  for (const Usage &usage : usages)
    os << "    \"" << usage.name << ':' << escaped(usage.summary, "\"$`\\") << "\"\n";
  os << "  )\n  _describe command subcommands\n  return\nfi\n\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const Usage &usage : usages) {
    os << usage.name << ")\n  _arguments";
    for (const Argument &argument : usage.arguments)
      writeZshArgument(os, argument);
    os << "\n  ;;\n";
  }
  os << "esac\n";
}

void writeFish(llvm::raw_ostream &os, llvm::ArrayRef<Usage> usages) {
  for (const Usage &usage : usages) {
    os << "complete -c tf-tidy -n __fish_use_subcommand -f -a " << usage.name << " -d '"
       << escaped(usage.summary, "'\\") << "'\n";
    for (const Argument &argument : usage.arguments) {
      if (argument.isPositional() && argument.choices.empty())
        continue;
      os << "complete -c tf-tidy -n '__fish_seen_subcommand_from " << usage.name << '\'';
      if (!argument.isPositional()) {
        for (llvm::StringRef name : llvm::split(argument.names, ','))
          os << (name.starts_with("--") ? " -l " : " -s ") << name.ltrim('-');
        os << (argument.takesValue() ? " -r" : "") << " -d '" << escaped(argument.help, "'\\")
           << '\'';
      }
      if (!argument.choices.empty())
        os << " -f -a '" << llvm::join(argument.choices, " ") << '\'';
      os << '\n';
    }
  }
}

class CompletionsCommand : public Command {
public:
  explicit CompletionsCommand(ExtraRules extraRules) : extraRules(extraRules) {}

  llvm::StringRef name() const override { return "completions"; }
  llvm::StringRef summary() const override { return "Print the completion script for a shell"; }

  void declare(Arguments &arguments) override {
    arguments.choice("SHELL", "The shell to write for", {"bash", "zsh", "fish"}, shell);
  }

  llvm::Expected<ExitStatus> run() override {
    auto *write = shell == "bash" ? writeBash : shell == "zsh" ? writeZsh : writeFish;
    if (llvm::Error error = writeOutput(
            standardOutput, [&](llvm::raw_ostream &os) { write(os, usagesOf(extraRules)); }))
      return error;
    return ExitStatus::Success;
  }

private:
  ExtraRules extraRules;
  std::string shell;
};

} // namespace

std::unique_ptr<Command> makeCompletionsCommand(ExtraRules extraRules) {
  return std::make_unique<CompletionsCommand>(extraRules);
}

} // namespace tftidy
