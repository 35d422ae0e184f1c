#include "cli/SharedFlags.h"
#include "driver/io/Output.h"
#include "driver/prove/Prove.h"
#include "reporters/ProofReport.h"

namespace tftidy {
namespace {

class ProveCommand : public Command {
public:
  explicit ProveCommand(ExtraRules extraRules)
      : options{.extraRules = extraRules, .exitsAfterwards = true} {}

  llvm::StringRef name() const override { return "prove"; }
  llvm::StringRef summary() const override {
    return "Prove that a migrated model gives the same results, for all inputs";
  }

  void declare(Arguments &arguments) override {
    arguments.single({"ORIGINAL", "", "A model"}, original);
    arguments.single({"FIXED", "", "The model that should give the same results"}, fixed);
    arguments.repeated({"--fetch", "NAME", "A node to run; all of them make one Session.run"},
                       options.fetches);
    arguments.repeated({"--feed", "NAME", "A tensor that some step is given"}, options.feeds);
    arguments.repeated({"--op-library", "FILE", "An OpList with the signatures of custom ops"},
                       options.opLibraries);
    criteria.declareConfiguration(arguments);
    arguments.choice("--format", "The form of the report", {"text", "json"}, format);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = criteria.complete(options))
      return error;
    llvm::Expected<Proof> proof = prove(original, fixed, options);
    if (!proof)
      return proof.takeError();
    if (llvm::Error error = writeOutput(standardOutput, [&](llvm::raw_ostream &os) {
          if (format == "text")
            return writeTextProof(os, *proof);
          writeJsonProof(os, *proof);
          os << '\n';
        }))
      return error;
    return proof->holds() ? ExitStatus::Success : ExitStatus::Findings;
  }

private:
  std::string original;
  std::string fixed;
  CheckOptions options;
  CriteriaFlags criteria;
  std::string format = "text";
};

} // namespace

std::unique_ptr<Command> makeProveCommand(ExtraRules extraRules) {
  return std::make_unique<ProveCommand>(extraRules);
}

} // namespace tftidy
