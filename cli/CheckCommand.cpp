#include "cli/Command.h"
#include "cli/ReportFlags.h"
#include "cli/RunFlags.h"
#include "driver/check/Check.h"
#include "reporters/Escape.h"
#include "support/Messages.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Process.h"

namespace tftidy {
namespace {

/// One line, which is redrawn as each file is done and cleared after the last.
void showProgress(std::size_t done, std::size_t total) {
  constexpr std::size_t width = 24;
  if (total == 1)
    return;
  std::string line = "\r\x1B[K";
  if (std::size_t filled = width * done / total; done < total)
    line += llvm::formatv("[{0}{1}] {2} of {3} files", std::string(filled, '='),
                          std::string(width - filled, ' '), done, total);
  llvm::errs() << line;
}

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

    if (!jobs.empty() && (!llvm::to_integer(jobs, options.jobs, 10) || options.jobs == 0))
      return llvm::createStringError("--jobs: '" + jobs + "' is not a number of 1 or more");
    if (!shard.empty()) {
      auto [first, second] = llvm::StringRef(shard).split('/');
      auto &[index, count] = options.shard.emplace();
      if (!llvm::to_integer(first, index, 10) || !llvm::to_integer(second, count, 10) ||
          index == 0 || index > count)
        return llvm::createStringError("--shard: '" + shard + "' is not I/N, with I from 1 to N");
    }

    options.wantsEdits = reports.writes("sarif");
    options.wantsDrawings = reports.writes("html") || (options.shard && reports.writes("json"));
    if (llvm::errs().is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb")
      options.onProgress = showProgress;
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
