#include "reporters/VerificationJson.h"

#include "reporters/Reporter.h"

namespace tftidy {

using json::orNull;
using json::Output;

static Output coverageEntry(const Verification::Coverage &coverage) {
  return {{"total", coverage.total}, {"missed", coverage.missed}};
}

static Output stepEntry(const Verification::Step &step) {
  constexpr const char *statuses[] = {"compared", "failed-alike", "skipped"};
  return {{"title", step.title},
          {"status", statuses[static_cast<int>(step.status)]},
          {"detail", orNull(step.detail)},
          {"runs", step.runs}};
}

Output toJson(const Verification &verification) {
  constexpr const char *verdicts[] = {"equal", "different", "inconclusive"};
  return {{"schema", 1},
          {"verdict", verdicts[static_cast<int>(verification.verdict)]},
          {"reason", orNull(verification.reason)},
          {"first_node", orNull(verification.firstNode)},
          {"first_difference", orNull(verification.firstDifference)},
          {"original", orNull(verification.original)},
          {"fixed", orNull(verification.fixed)},
          {"device", orNull(verification.device)},
          {"rtol", verification.rtol},
          {"atol", verification.atol},
          {"values", verification.valueCount},
          {"variables", coverageEntry(verification.variables)},
          {"rewritten_nodes", coverageEntry(verification.rewrittenNodes)},
          {"steps", json::arrayOf(verification.steps, stepEntry)},
          {"notes", verification.notes},
          {"rests_on_proof", verification.restsOnProof}};
}

void writeJsonVerification(llvm::raw_ostream &os, const Verification &verification) {
  json::writeLine(os, toJson(verification));
}

} // namespace tftidy
