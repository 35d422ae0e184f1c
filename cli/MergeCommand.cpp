#include "cli/Command.h"
#include "cli/ReportFlags.h"
#include "diagnostics/Merge.h"
#include "driver/io/Input.h"
#include "reporters/JsonReader.h"

namespace tftidy {
namespace {

class MergeCommand : public Command {
public:
  explicit MergeCommand(ExtraRules extraRules) : options{.extraRules = extraRules} {}

  llvm::StringRef name() const override { return "merge"; }
  llvm::StringRef summary() const override {
    return "Make one report, in any format, from the JSON reports of shards";
  }

  void declare(Arguments &arguments) override {
    arguments.repeated({"REPORT", "", "What 'check --format json' wrote"}, paths);
    criteria.declareConfiguration(arguments);
    reports.declare(arguments);
    verdict.declare(arguments);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = reports.complete())
      return error;
    if (llvm::Error error = criteria.complete(options))
      return error;
    verdict.complete(options.configuration);

    std::vector<const RuleInfo *> rules = ruleCatalog(options.extraRules);
    std::vector<Report> parts;
    for (const std::string &path : paths)
      if (llvm::Error error = readInput(path, [&](llvm::StringRef text) {
            return readJsonReport(text, rules).moveInto(parts.emplace_back());
          }))
        return error;
    llvm::Expected<Report> report = merge(std::move(parts));
    if (!report)
      return report.takeError();
    verdict.printFailures(*report);
    if (llvm::Error error = reports.write(*report, verdict, options.extraRules, paths))
      return error;
    return verdict.statusOf(*report);
  }

private:
  std::vector<std::string> paths;
  CheckOptions options;
  CriteriaFlags criteria;
  ReportFlags reports;
  VerdictFlags verdict;
};

} // namespace

std::unique_ptr<Command> makeMergeCommand(ExtraRules extraRules) {
  return std::make_unique<MergeCommand>(extraRules);
}

} // namespace tftidy
