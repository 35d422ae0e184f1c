#include "reporters/StoreSummary.h"

#include "reporters/Escape.h"
#include "support/Messages.h"

#include "llvm/Support/FormatVariadic.h"

namespace tftidy {

void writeStoreSummary(llvm::raw_ostream &os, const FixReport &report) {
  auto answer = [](std::optional<bool> fact) -> llvm::StringRef {
    if (!fact)
      return "-";
    return *fact ? "yes" : "no";
  };
  constexpr const char *row = "{0,8}  {1,5}  {2,-6}  {3,-8}  {4,-7}  {5}\n";
  os << '\n' << llvm::formatv(row, "Migrated", "Left", "Proved", "Verified", "Written", "Model");
  std::size_t written = 0;
  for (const FixOutcome &model : report.outcomes) {
    bool isWritten = model.passes && report.isWritten;
    written += isWritten ? 1 : 0;
    os << llvm::formatv(row, model.migrated, model.left, answer(model.isProved),
                        answer(model.isVerified), answer(isWritten),
                        printable(model.path + (model.reason.empty() ? "" : ": " + model.reason)));
  }
  os << written << " of " << pluralize(report.outcomes.size(), "model") << " written.\n";
}

} // namespace tftidy
