#include "cli/RunFlags.h"
#include "cli/SharedFlags.h"
#include "driver/fix/Fix.h"
#include "driver/io/Output.h"
#include "reporters/Escape.h"
#include "reporters/ProofReport.h"
#include "reporters/Reporter.h"

#include "llvm/Support/BuryPointer.h"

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
                        "A model, or - for standard input; with --in-place or --diff, any number "
                        "of models and folders"},
                       paths);
    arguments.single({"-o,--output", "OUT", "Write the result there, in the format that was read"},
                     options.output);
    arguments.flag("--in-place", "Replace the input; all of it or none", options.inPlace);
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
    llvm::Expected<FixReport> report = fix(paths, options);
    verification.run.endProgress();
    if (!report)
      return report.takeError();
    verdict.printFailures(report->remaining);
    for (const FileFixes &file : report->files)
      for (const std::string &warning : file.warnings)
        llvm::errs() << printable(file.path) << ": warning: " << printable(warning) << '\n';
    if (!report->remaining.failures.empty() && format == "text")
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
    if (status == ExitStatus::Success)
      status = verdict.statusOf(report->remaining);
    llvm::BuryPointer(std::make_unique<FixReport>(std::move(*report)));
    return status;
  }

private:
  void writeText(llvm::raw_ostream &os, const FixReport &report) const {
    bool color = verdict.usesColor(os.is_displayed());
    bool isAccepted =
        !report.isStoppedByProof && statusOf(report.verifications) == ExitStatus::Success;
    if (isAccepted)
      writeTextFixReport(os, report, {.color = color, .showAll = verdict.showAll});
    else
      for (const Proof &proof : report.proofs)
        writeProofSummary(os, proof);
    for (const Verification &result : report.verifications)
      writeTextVerification(os, result, verdict.showAll);
    if (!isAccepted)
      os << "Nothing was written.\n";
  }
  std::vector<std::string> paths;
  FixOptions options;
  std::string format = "text";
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
