// The only file that includes CLI11, whose exceptions end here.

#include "cli/CommandLine.h"

#include "cli/Version.h"
#include "driver/Output.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace tftidy {
namespace {

template <typename Value>
CLI::Option *addOption(CLI::App &app, const Arguments::Description &description, Value &value) {
  CLI::Option *option = app.add_option(description.names, value, description.help);
  return option->type_name(description.placeholder)->required(option->get_positional());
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

void Arguments::flag(const std::string &names, const std::string &help, bool &value) {
  app.add_flag(names, value, help);
}

void Arguments::single(const Description &description, std::string &value) {
  addOption(app, description, value)->take_last();
}

void Arguments::choice(const std::string &names, const std::string &help,
                       const std::vector<std::string> &choices, std::string &value) {
  addOption(app, {names, llvm::join(choices, "|"), help + " (default: " + value + ")"}, value)
      ->take_last()
      ->check([choices](const std::string &given) -> std::string {
        if (llvm::is_contained(choices, given))
          return "";
        return "'" + given + "' is not one of " + llvm::join(choices, ", ");
      });
}

void Arguments::repeated(const Description &description, std::vector<std::string> &values) {
  CLI::Option *option = addOption(app, description, values);
  option->allow_extra_args(option->get_positional()); // Or an option would swallow the paths.
}

void Arguments::commaList(const Description &description, std::vector<std::string> &values) {
  addOption(app, description, values)->allow_extra_args(false)->delimiter(',');
}

llvm::Expected<ExitStatus> runCommandLine(llvm::ArrayRef<const char *> words,
                                          llvm::ArrayRef<std::unique_ptr<Command>> commands) {
  CLI::App app("Finds faults in TensorFlow graphs.", "tf-tidy");
  app.set_version_flag("--version", std::string("tf-tidy ") + version, "Print the version");
  app.set_help_flag("-h,--help", "Print this help");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const std::unique_ptr<Command> &command : commands) {
    Arguments arguments(
        *app.add_subcommand(command->name().str(), command->summary().str())->group("Commands"));
    command->declare(arguments);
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
