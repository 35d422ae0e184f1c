#include "cli/Command.h"
#include "cli/ManyFiles.h"
#include "cli/ReportFlags.h"
#include "cli/RunFlags.h"
#include "driver/check/Check.h"
#include "reporters/Escape.h"
#include "support/Messages.h"

#include "llvm/Support/BuryPointer.h"

namespace tftidy {
namespace {

class CheckCommand : public Command {
public:
  explicit CheckCommand(ExtraRules extraRules)
      : options{.extraRules = extraRules, .exitsAfterwards = true} {}

  llvm::StringRef name() const override { return "check"; }
  llvm::StringRef summary() const override { return "Report the faults of models"; }

  void declare(Arguments &arguments) override {
    arguments.repeated({"PATH", "",
                        "A GraphDef, MetaGraphDef, SavedModel or MLIR file; a folder to search; "
                        "or - for standard input"},
                       paths);
    criteria.declare(arguments, options);
    arguments.flag("--split-input-file", "Check each part of an MLIR file between '// -----' lines",
                   options.splitInputFile);
    arguments.single({"--baseline", "FILE", "Hide the findings that FILE lists"}, options.baseline);
    arguments.flag("--write-baseline", "Put the findings in the baseline", options.writesBaseline);
    arguments.flag("--no-baseline", "Use no baseline", hasNoBaseline);
    arguments.single({"--shard", "I/N", "Check only part I, from 1, of N equal parts of the files"},
                     shard);
    arguments.single({"-j,--jobs", "N", "How many files to check at once (default: one a core)"},
                     jobs);
    arguments.flag("--checksums", "Read the weights too, and report corruption and NaNs",
                   options.readsWeights);
    arguments.flag("--confirm", "Run each race in both of its orders, and show what differs",
                   confirms);
    running.declare(arguments);
    reports.declare(arguments);
    verdict.declare(arguments);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = completeOptions())
      return error;
    llvm::Expected<Report> report = check(paths, options);
    if (!report)
      return report.takeError();
    verdict.printFailures(*report);
    if (options.writesBaseline)
      llvm::errs() << "Wrote " << pluralize(unlistedIn(*report).baselined, "finding") << " to "
                   << printable(options.baseline) << ".\n";

    std::vector<std::string> otherInputs = options.opLibraries;
    llvm::append_values(otherInputs, options.baseline, options.configuration.path);
    if (llvm::Error error = reports.write(*report, verdict, options.extraRules, otherInputs))
      return error;
    ExitStatus status = verdict.statusOf(*report);
    llvm::BuryPointer(std::make_unique<Report>(std::move(*report)));
    return status;
  }

private:
  llvm::Error completeOptions() {
    llvm::Expected<RunSettings> settings = running.settings();
    if (!settings)
      return settings.takeError();
    options.checkpoint = settings->checkpoint;
    settings->onProgress = nullptr; // Files are checked on several threads.
    if (confirms)
      options.confirmation = std::move(*settings);
    if (llvm::Error error = reports.complete())
      return error;
    if (llvm::Error error = criteria.complete(options))
      return error;
    verdict.complete(options.configuration);
    if (hasNoBaseline || options.baseline.empty())
      options.baseline = hasNoBaseline ? "" : options.configuration.baseline;

    if (llvm::Error error = parseJobs(jobs, options.jobs))
      return error;
    if (!shard.empty()) {
      auto [first, second] = llvm::StringRef(shard).split('/');
      auto &[index, count] = options.shard.emplace();
      if (!llvm::to_integer(first, index, 10) || !llvm::to_integer(second, count, 10) ||
          index == 0 || index > count)
        return llvm::createStringError("--shard: '" + shard + "' is not I/N, with I from 1 to N");
    }

    options.wantsEdits = reports.writes("sarif");
    options.wantsDrawings = reports.writes("html") || (options.shard && reports.writes("json"));
    options.onProgress = progressBar();
    return llvm::Error::success();
  }

  std::vector<std::string> paths;
  CheckOptions options;
  bool hasNoBaseline = false;
  std::string shard;
  std::string jobs;
  bool confirms = false;
  RunFlags running;
  CriteriaFlags criteria;
  ReportFlags reports;
  VerdictFlags verdict;
};

} // namespace

std::unique_ptr<Command> makeCheckCommand(ExtraRules extraRules) {
  return std::make_unique<CheckCommand>(extraRules);
}

} // namespace tftidy
