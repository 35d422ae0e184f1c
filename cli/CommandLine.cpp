// The only file that includes CLI11, whose exceptions end here.

#include "cli/CommandLine.h"

#include "cli/Version.h"
#include "driver/io/Output.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace tftidy {
namespace {

using Argument = Arguments::Argument;

template <typename Value>
CLI::Option *addOption(CLI::App &app, const Argument &argument, Value &value) {
  return app.add_option(argument.names, value, argument.help)
      ->type_name(argument.placeholder)
      ->required(argument.isPositional());
}

void addArgument(CLI::App &app, const Argument &argument, bool *value) {
  app.add_flag(argument.names, *value, argument.help);
}

void addArgument(CLI::App &app, const Argument &argument, std::optional<bool> *value) {
  auto [on, off] = llvm::StringRef(argument.names).split(',');
  app.add_flag_callback(on.str(), [value] { *value = true; }, argument.help);
  app.add_flag_callback(off.str(), [value] { *value = false; }, "The opposite, which wins");
}

void addArgument(CLI::App &app, const Argument &argument, std::string *value) {
  addOption(app, argument, *value)
      ->take_last()
      ->check([choices = argument.choices](const std::string &given) -> std::string {
        if (choices.empty() || llvm::is_contained(choices, given))
          return "";
        return "'" + given + "' is not one of " + llvm::join(choices, ", ");
      });
}

void addArgument(CLI::App &app, const Argument &argument, std::vector<std::string> *values) {
  // Only a positional one takes several words, or an option would swallow the paths.
  CLI::Option *option =
      addOption(app, argument, *values)->allow_extra_args(argument.isPositional());
  if (argument.splitsAtCommas)
    option->delimiter(',');
}

llvm::Expected<ExitStatus> answer(llvm::StringRef text) {
  if (llvm::Error error = writeOutput(standardOutput, [&](llvm::raw_ostream &os) { os << text; }))
    return error;
  return ExitStatus::Success;
}

llvm::Error badUsage(const CLI::App &app, const std::string &cause) {
  std::vector<CLI::App *> chosen = app.get_subcommands();
  std::string command = chosen.empty() ? "" : chosen.front()->get_name() + " ";
  return llvm::createStringError(cause + "; see 'tf-tidy " + command + "--help'");
}

} // namespace

llvm::Expected<ExitStatus> runCommandLine(llvm::ArrayRef<const char *> words,
                                          llvm::ArrayRef<std::unique_ptr<Command>> commands) {
  CLI::App app("Finds faults in TensorFlow graphs.", "tf-tidy");
  app.set_version_flag("--version", std::string("tf-tidy ") + version, "Print the version");
  app.set_help_flag("-h,--help", "Print this help");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const std::unique_ptr<Command> &command : commands) {
    CLI::App &own =
        *app.add_subcommand(command->name().str(), command->summary().str())->group("Commands");
    // To set up every command would cost a good part of a small check.
    if (!llvm::is_contained(words, command->name()))
      continue;
    Arguments arguments;
    command->declare(arguments);
    for (const Argument &argument : arguments.all)
      std::visit([&](auto *target) { addArgument(own, argument, target); }, argument.target);
  }

  try {
    app.parse(static_cast<int>(words.size()), words.begin());
  } catch (const CLI::CallForHelp &) {
    return answer(app.help());
  } catch (const CLI::CallForVersion &) {
    return answer(app.version() + "\n");
  } catch (const CLI::ExtrasError &) {
    std::string word = app.remaining(/*recurse=*/true).front();
    bool isCommand = app.get_subcommands().empty() && !word.starts_with('-');
    return badUsage(app, (isCommand ? "unknown command '" : "unexpected argument '") + word + "'");
  } catch (const CLI::ParseError &error) {
    return badUsage(app, error.what());
  }

  for (const std::unique_ptr<Command> &command : commands)
    if (app.got_subcommand(command->name().str()))
      return command->run();
  return badUsage(app, "a command is needed, as in 'tf-tidy check model.pb'");
}

} // namespace tftidy
