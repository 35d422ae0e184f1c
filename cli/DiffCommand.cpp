#include "cli/SharedFlags.h"
#include "driver/diff/Diff.h"
#include "driver/io/Output.h"
#include "reporters/DiffReport.h"

namespace tftidy {
namespace {

class DiffCommand : public Command {
public:
  explicit DiffCommand(ExtraRules extraRules) : options{.extraRules = extraRules} {}

  llvm::StringRef name() const override { return "diff"; }
  llvm::StringRef summary() const override {
    return "List what a new export changes for clients, and whether it breaks them";
  }

  void declare(Arguments &arguments) override {
    arguments.repeated(
        {"MODEL", "", "The old model and the new; or a server's base folder, for its last two"},
        paths);
    CriteriaFlags::declareRuntime(arguments, options);
    criteria.declareConfiguration(arguments);
    arguments.choice("--format", "The form of the report", {"text", "json"}, format);
    arguments.flag("--show-all", "Cut no list short in text", showAll);
  }

  llvm::Expected<ExitStatus> run() override {
    if (paths.size() > 2)
      return llvm::createStringError("give two models: the old one and the new");
    if (llvm::Error error = criteria.complete(options))
      return error;
    paths.resize(2);
    llvm::Expected<ModelDiff> changes = diff(paths[0], paths[1], options);
    if (!changes)
      return changes.takeError();
    if (llvm::Error error = writeOutput(standardOutput, [&](llvm::raw_ostream &os) {
          if (format == "json")
            writeJsonDiff(os, *changes);
          else
            writeTextDiff(os, *changes, showAll);
        }))
      return error;
    return changes->breakingCount() > 0 ? ExitStatus::Findings : ExitStatus::Success;
  }

private:
  std::vector<std::string> paths;
  CheckOptions options;
  CriteriaFlags criteria;
  std::string format = "text";
  bool showAll = false;
};

} // namespace

std::unique_ptr<Command> makeDiffCommand(ExtraRules extraRules) {
  return std::make_unique<DiffCommand>(extraRules);
}

} // namespace tftidy
