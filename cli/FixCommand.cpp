#include "cli/ManyFiles.h"
#include "cli/RunFlags.h"
#include "cli/SharedFlags.h"
#include "driver/fix/Fix.h"
#include "driver/io/Output.h"
#include "formats/ModelFile.h"
#include "reporters/Escape.h"
#include "reporters/ProofReport.h"
#include "reporters/Reporter.h"
#include "reporters/StoreSummary.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

namespace tftidy {
namespace {

class FixCommand : public Command {
public:
  explicit FixCommand(ExtraRules extraRules)
      : options{.check = {.extraRules = extraRules, .exitsAfterwards = true}} {}

  llvm::StringRef name() const override { return "fix"; }
  llvm::StringRef summary() const override { return "Migrate ref variables, and fix other faults"; }

  void declare(Arguments &arguments) override {
    arguments.repeated({"PATH", "",
                        "A model, a folder of them, or - for standard input; with --in-place or "
                        "--diff, any number"},
                       paths);
    arguments.single({"-o,--output", "OUT", "Write the result there, in the format that was read"},
                     options.output);
    arguments.flag("--in-place", "Replace the input; all of it or none", options.inPlace);
    arguments.flag("--keep-going", "Write each model that passes, and list the others",
                   options.keepsGoing);
    arguments.single({"-j,--jobs", "N", "How many models to fix at once (default: one a core)"},
                     jobs);
    arguments.flag("--diff", "List the nodes that change; alone, it writes nothing",
                   options.listsChanges);
    arguments.flag("--unsafe-fixes", "Also make the fixes that may change a result",
                   options.allowsUnsafe);
    arguments.commaList(
        {"--variables", "GLOB,...", "Migrate only these, and those that must go with them"},
        options.variables);
    arguments.flag("--require-proof", "Write nothing unless each migration is proved",
                   options.requiresProof);
    arguments.flag("--verify",
                   "Run the result beside the original, and write it only if they agree", verifies);
    verification.declare(arguments);
    criteria.declare(arguments, options.check);
    arguments.choice("--format", "The form of the summary", {"text", "json"}, format);
    verdict.declare(arguments);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = criteria.complete(options.check))
      return error;
    verdict.complete(options.check.configuration);
    if (verifies) {
      if (llvm::Error error = verification.options().moveInto(options.verification))
        return error;
    }
    if (llvm::Error error = parseJobs(jobs, options.check.jobs))
      return error;
    options.onProgress = progressBar();
    // The models of a store are run on several threads.
    if (options.verification && (paths.size() > 1 || (llvm::sys::fs::is_directory(paths.front()) &&
                                                      !savedModelIn(paths.front()))))
      options.verification->settings.onProgress = nullptr;
    llvm::Expected<FixReport> report = fix(paths, options);
    verification.run.endProgress();
    if (!report)
      return report.takeError();
    verdict.printFailures(report->remaining);
    for (const FileFixes &file : report->files)
      for (const std::string &warning : file.warnings)
        llvm::errs() << printable(file.path) << ": warning: " << printable(warning) << '\n';
    if (!report->remaining.failures.empty() && format == "text" && !options.keepsGoing)
      return ExitStatus::Trouble;

    auto write = [&](llvm::raw_ostream &os) {
      if (format == "json")
        writeJsonFixReport(os, *report);
      else
        writeText(os, *report);
    };
    if (options.output == standardOutput)
      write(llvm::errs());
    else if (llvm::Error error = writeOutput(standardOutput, write))
      return error;
    ExitStatus status =
        report->isStoppedByProof ? ExitStatus::Findings : statusOf(report->verifications);
    if (status == ExitStatus::Success || !report->remaining.failures.empty())
      status = verdict.statusOf(report->remaining);
    llvm::BuryPointer(std::make_unique<FixReport>(std::move(*report)));
    return status;
  }

private:
  void writeText(llvm::raw_ostream &os, const FixReport &report) const {
    bool color = verdict.usesColor(os.is_displayed());
    if (options.keepsGoing && !verdict.showAll) {
      writeTextReport(os, report.remaining, {.color = color});
      return writeStoreSummary(os, report);
    }
    bool isAccepted = options.keepsGoing || (!report.isStoppedByProof &&
                                             statusOf(report.verifications) == ExitStatus::Success);
    if (isAccepted)
      writeTextFixReport(os, report, {.color = color, .showAll = verdict.showAll});
    else
      for (const Proof &proof : report.proofs)
        writeProofSummary(os, proof);
    for (const Verification &result : report.verifications)
      writeTextVerification(os, result, verdict.showAll);
    if (!isAccepted)
      os << "Nothing was written.\n";
    if (report.outcomes.size() > 1 || options.keepsGoing)
      writeStoreSummary(os, report);
  }

  std::vector<std::string> paths;
  FixOptions options;
  std::string format = "text";
  std::string jobs;
  bool verifies = false;
  VerifyFlags verification;
  CriteriaFlags criteria;
  VerdictFlags verdict;
};

} // namespace

std::unique_ptr<Command> makeFixCommand(ExtraRules extraRules) {
  return std::make_unique<FixCommand>(extraRules);
}

} // namespace tftidy
