#include "reporters/DiffReport.h"

#include "reporters/Escape.h"
#include "support/JsonOutput.h"
#include "support/Messages.h"

namespace tftidy {

void writeTextDiff(llvm::raw_ostream &os, const ModelDiff &diff, bool showAll) {
  constexpr std::size_t shownVariables = 20;
  os << printable(diff.oldPath) << " -> " << printable(diff.newPath) << '\n';
  std::size_t variables = 0;
  for (const ModelDiff::Change &change : diff.changes)
    if (change.kind != "variable" || ++variables <= shownVariables || showAll)
      os << (change.isBreaking ? "  breaks: " : "  changes: ") << printable(change.message) << '\n';
  if (variables > shownVariables && !showAll)
    os << "  and " << pluralize(variables - shownVariables, "more variable") << '\n';
  if (diff.changes.empty())
    os << "The signatures, the variables' types, the assets' names and the runtime are the same.\n";
  else
    os << pluralize(diff.changes.size(), "change") << ", " << diff.breakingCount()
       << " breaking.\n";
}

void writeJsonDiff(llvm::raw_ostream &os, const ModelDiff &diff) {
  auto changeEntry = [](const ModelDiff::Change &change) {
    return json::Output{
        {"kind", change.kind}, {"breaking", change.isBreaking}, {"message", change.message}};
  };
  json::writeIndented(os, {{"schema", 1},
                           {"old", diff.oldPath},
                           {"new", diff.newPath},
                           {"breaking", diff.breakingCount() > 0},
                           {"changes", json::arrayOf(diff.changes, changeEntry)}});
}

} // namespace tftidy
