// To add a command: implement `Command` in a file of its own, declare its factory here, and list
// that in Main.cpp.
#pragma once

#include "cli/Arguments.h"
#include "driver/check/Check.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>

namespace tftidy {

enum class ExitStatus : std::uint8_t {
  Success = 0,
  Findings = 1, ///< The job was done, and its verdict is against the model.
  Trouble = 2,  ///< Bad usage, an input that cannot be read, or a job that could not be done.
};

class Command {
public:
  virtual ~Command() = default;

  virtual llvm::StringRef name() const = 0;
  virtual llvm::StringRef summary() const = 0;

  /// Binds the command's arguments to its members, which are filled in before `run`.
  virtual void declare(Arguments &arguments) = 0;

  /// An error is printed, and ends the program with `ExitStatus::Trouble`.
  virtual llvm::Expected<ExitStatus> run() = 0;
};

std::unique_ptr<Command> makeCheckCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeConvertCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeLowerCommand();
std::unique_ptr<Command> makeVerifyCommand();
std::unique_ptr<Command> makeProveCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeOpsCommand();
std::unique_ptr<Command> makeExplainCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeInspectCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeDiffCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeExportCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeFixCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeRulesCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeMergeCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeManCommand(ExtraRules extraRules);
std::unique_ptr<Command> makeCompletionsCommand(ExtraRules extraRules);

/// Every command, in the order that the help lists them.
std::vector<std::unique_ptr<Command>> makeCommands(ExtraRules extraRules);

} // namespace tftidy
