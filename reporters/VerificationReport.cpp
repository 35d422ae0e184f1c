#include "reporters/Escape.h"
#include "reporters/Reporter.h"
#include "support/Messages.h"

#include "llvm/Support/Format.h"

namespace tftidy {
namespace {

using Status = Verification::Step::Status;
using Verdict = Verification::Verdict;

void writeSteps(llvm::raw_ostream &os, const Verification &result, std::size_t most) {
  for (auto [status, label] : {std::pair(Status::Compared, "compared"),
                               {Status::FailedAlike, "failed in both, which covers nothing"},
                               {Status::Skipped, "skipped"}}) {
    std::size_t number = 0;
    for (const Verification::Step &step : result.steps) {
      if (step.status != status || ++number > most)
        continue;
      os << "  " << label << ": " << printable(step.title);
      if (step.runs > 1)
        os << " (" << step.runs << " runs)";
      os << (step.detail.empty() ? "" : ": ") << printable(step.detail) << '\n';
    }
    if (number > most)
      os << "  " << label << ": " << pluralize(number - most, "more step") << '\n';
  }
}

void writeCoverage(llvm::raw_ostream &os, const Verification::Coverage &coverage,
                   llvm::StringRef noun, std::size_t most) {
  if (coverage.total == 0)
    return;
  os << "  covered: " << coverage.total - coverage.missed.size() << " of "
     << pluralize(coverage.total, noun);
  llvm::ListSeparator separator;
  os << (coverage.missed.empty() ? "" : "; not ");
  for (const std::string &name : llvm::ArrayRef(coverage.missed).take_front(most))
    os << separator << '\'' << printable(name) << '\'';
  if (coverage.missed.size() > most)
    os << " and " << coverage.missed.size() - most << " more";
  os << '\n';
}

} // namespace

void writeTextVerification(llvm::raw_ostream &os, const Verification &result, bool showAll) {
  os << "Ran " << printable(result.original) << " and "
     << (result.fixed == result.original ? "its counterpart" : printable(result.fixed)) << " on "
     << result.device << ".\n";
  writeSteps(os, result, showAll ? SIZE_MAX : 8);
  if (result.verdict != Verdict::Different) {
    writeCoverage(os, result.variables, "variable", showAll ? SIZE_MAX : 3);
    writeCoverage(os, result.rewrittenNodes, "rewritten node", showAll ? SIZE_MAX : 3);
  }
  for (const std::string &note : result.notes)
    os << "  note: " << printable(note) << '\n';

  if (result.verdict == Verdict::Equal) {
    os << "Equal: " << pluralize(result.valueCount, "value") << ", ";
    if (result.rtol == 0 && result.atol == 0)
      os << "bit for bit.\n";
    else
      os << llvm::format("within rtol %g and atol %g.\n", result.rtol, result.atol);
    return;
  }
  if (result.restsOnProof) {
    os << "Nothing that was run differed. The rest, with the steps above that were skipped or "
          "failed, rests on the proof alone: "
       << printable(result.reason) << ".\n";
    return;
  }
  os << (result.verdict == Verdict::Different ? "Different " : "Inconclusive: ")
     << printable(result.reason) << ".\n";
  if (!result.firstDifference.empty())
    os << "They first part " << printable(result.firstDifference) << ".\n";
}

} // namespace tftidy
