#include "reporters/ProofReport.h"

#include "reporters/Escape.h"
#include "reporters/VerificationJson.h"
#include "support/Messages.h"

namespace tftidy {

static void writeGap(llvm::raw_ostream &os, const Proof &proof) {
  const Proof::Gap &gap = proof.gap;
  os << printable(gap.subject) << ": " << printable(gap.reason) << ".\n";
  for (auto [label, text] : {std::pair("in:       ", &gap.step),
                             {"original: ", &gap.inOriginal},
                             {"fixed:    ", &gap.inFixed}})
    if (!text->empty())
      os << "  " << label << printable(*text) << '\n';
}

void writeTextProof(llvm::raw_ostream &os, const Proof &proof) {
  if (!proof.holds()) {
    os << "Not proved: ";
    return writeGap(os, proof);
  }
  os << "Proved: " << printable(proof.fixed) << " does what " << printable(proof.original)
     << " does, for all inputs (" << pluralize(proof.stepCount, "step") << ", "
     << pluralize(proof.opCount, "op") << ", "
     << pluralize(proof.variableCount, "migrated variable") << ").\nThe proof assumes:\n";
  for (const std::string &assumption : proof.assumptions)
    os << "  - " << assumption << '\n';
}

void writeProofSummary(llvm::raw_ostream &os, const Proof &proof) {
  os << printable(proof.original) << ": the migration ";
  if (proof.holds()) {
    os << "is proved for all inputs"
       << (proof.isAfterOtherFixes ? ", against the model with the other fixes" : "") << ".\n";
    return;
  }
  os << (proof.result == Proof::Result::Refuted ? "changes what an op sees: " : "is not proved: ");
  writeGap(os, proof);
}

json::Output toJson(const Proof &proof) {
  using json::orNull;
  constexpr const char *verdicts[] = {"proved", "not-proved", "refuted"};
  json::Output gap;
  if (!proof.holds())
    gap = {{"step", orNull(proof.gap.step)},
           {"subject", proof.gap.subject},
           {"reason", proof.gap.reason},
           {"original", orNull(proof.gap.inOriginal)},
           {"fixed", orNull(proof.gap.inFixed)}};
  return {{"schema", 1},
          {"verdict", verdicts[static_cast<int>(proof.result)]},
          {"original", proof.original},
          {"fixed", proof.fixed},
          {"gap", gap},
          {"steps", proof.stepCount},
          {"ops", proof.opCount},
          {"migrated_variables", proof.variableCount},
          {"after_other_fixes", proof.isAfterOtherFixes},
          {"assumptions", proof.assumptions}};
}

void writeJsonProof(llvm::raw_ostream &os, const Proof &proof) {
  json::writeLine(os, toJson(proof));
}

} // namespace tftidy
