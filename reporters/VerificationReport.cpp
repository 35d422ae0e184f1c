#include "reporters/Escape.h"
#include "reporters/Reporter.h"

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
      os << "  " << label << ": " << counted(number - most, "more step") << '\n';
  }
}

void writeCoverage(llvm::raw_ostream &os, const Verification::Coverage &coverage,
                   llvm::StringRef noun, std::size_t most) {
  if (coverage.total == 0)
    return;
  os << "  covered: " << coverage.total - coverage.missed.size() << " of "
     << counted(coverage.total, noun);
  llvm::ListSeparator separator;
  os << (coverage.missed.empty() ? "" : "; not ");
  for (const std::string &name : llvm::ArrayRef(coverage.missed).take_front(most))
    os << separator << '\'' << printable(name) << '\'';
  if (coverage.missed.size() > most)
    os << " and " << coverage.missed.size() - most << " more";
  os << '\n';
}

void writeStrings(llvm::raw_ostream &os, llvm::ArrayRef<std::string> texts) {
  llvm::interleaveComma(texts, os << '[', [&](const std::string &text) { os << JsonString{text}; });
  os << ']';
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
    os << "Equal: " << counted(result.valueCount, "value") << ", ";
    if (result.rtol == 0 && result.atol == 0)
      os << "bit for bit.\n";
    else
      os << llvm::format("within rtol %g and atol %g.\n", result.rtol, result.atol);
    return;
  }
  os << (result.verdict == Verdict::Different ? "Different " : "Inconclusive: ")
     << printable(result.reason) << ".\n";
  if (!result.firstDifference.empty())
    os << "They first part " << printable(result.firstDifference) << ".\n";
}

void writeJsonVerification(llvm::raw_ostream &os, const Verification &result) {
  constexpr const char *verdicts[] = {"equal", "different", "inconclusive"};
  constexpr const char *statuses[] = {"compared", "failed-alike", "skipped"};
  auto member = [&](const char *key) -> llvm::raw_ostream & {
    return os << ", \"" << key << "\": ";
  };
  auto textOrNull = [&](const char *key, llvm::StringRef text) { writeOrNull(member(key), text); };
  auto coverage = [&](const char *key, const Verification::Coverage &counts) {
    writeStrings(member(key) << R"({"total": )" << counts.total << R"(, "missed": )",
                 counts.missed);
    os << '}';
  };

  os << R"({"schema": 1)";
  textOrNull("verdict", verdicts[static_cast<int>(result.verdict)]);
  textOrNull("reason", result.reason);
  textOrNull("first_node", result.firstNode);
  textOrNull("first_difference", result.firstDifference);
  textOrNull("original", result.original);
  textOrNull("fixed", result.fixed);
  textOrNull("device", result.device);
  member("rtol") << llvm::format("%g", result.rtol);
  member("atol") << llvm::format("%g", result.atol);
  member("values") << result.valueCount;
  coverage("variables", result.variables);
  coverage("rewritten_nodes", result.rewrittenNodes);
  llvm::interleaveComma(result.steps, member("steps") << '[', [&](const Verification::Step &step) {
    os << R"({"title": )" << JsonString{step.title};
    textOrNull("status", statuses[static_cast<int>(step.status)]);
    textOrNull("detail", step.detail);
    member("runs") << step.runs << '}';
  });
  os << ']';
  writeStrings(member("notes"), result.notes);
  os << '}';
}

} // namespace tftidy
