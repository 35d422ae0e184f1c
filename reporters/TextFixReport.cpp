#include "reporters/Escape.h"
#include "reporters/ProofReport.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy {
namespace {

constexpr std::size_t shownOfEachKind = 3;

constexpr llvm::StringLiteral caveat = "Two things cannot be kept for steps that neither the model "
                                       "nor --fetch and --feed name: a variable that is\n"
                                       "fetched in the step that writes it may no longer show that "
                                       "write, and feeding its `read` reaches only the\n"
                                       "users that come before any write.\n";

void printChanges(llvm::raw_ostream &os, const FileFixes &file, bool color) {
  llvm::StringRef function;
  auto printLine = [&](char sign, llvm::StringRef style, llvm::StringRef text) {
    if (!text.empty())
      os << (color ? style : "") << sign << ' ' << printable(text) << (color ? "\x1B[0m\n" : "\n");
  };
  os << "--- " << printable(file.path) << '\n';
  for (const NodeChange &change : file.changes) {
    if (std::exchange(function, change.function) != change.function)
      os << "@@ " << (function.empty() ? "graph" : "function " + printable(function)) << '\n';
    printLine('-', "\x1B[31m", change.before);
    printLine('+', "\x1B[32m", change.after);
  }
  os << '\n';
}

template <typename Item>
void printSome(llvm::raw_ostream &os, llvm::ArrayRef<Item> items, bool showAll,
               llvm::function_ref<std::string(const Item &)> describe) {
  std::size_t shown =
      showAll || items.size() <= shownOfEachKind + 1 ? items.size() : shownOfEachKind;
  for (const Item &item : items.take_front(shown))
    os << "    " << printable(describe(item)) << '\n';
  if (shown < items.size())
    os << "    and " << items.size() - shown << " more; --show-all lists them\n";
}

void printFixes(llvm::raw_ostream &os, const FileFixes &file, bool showAll) {
  os << printable(file.path) << ": "
     << (file.hasChanged() ? "fixed " + std::to_string(file.fixed.size()) : "nothing was fixed")
     << '\n';
  llvm::MapVector<std::pair<llvm::StringRef, Safety>, std::vector<const Finding *>> groups;
  for (const Finding &finding : file.fixed)
    groups[{finding.rule, finding.fix->safety}].push_back(&finding);
  for (const auto &[key, findings] : groups) {
    // Each unsafe fix says what may change, so none is folded away.
    bool isUnsafe = key.second == Safety::Unsafe;
    os << "  " << key.first << (isUnsafe ? " (unsafe)" : "") << ": " << findings.size() << '\n';
    printSome<const Finding *>(os, findings, showAll || isUnsafe, [](const Finding *finding) {
      const ModelLocation &place = finding->place;
      return (place.node ? "'" + *place.node + "'"
                         : "line " + std::to_string(place.position.line)) +
             ": " + finding->fix->description;
    });
  }
  if (file.strippedNodes > 0)
    os << "  nodes that lost attributes for --target-version: " << file.strippedNodes << '\n';
  if (!file.renamings.empty())
    os << "  These tensors are now handles, or have moved; feed or fetch the other instead:\n";
  printSome<Renaming>(os, file.renamings, showAll, [](const Renaming &renaming) {
    return renaming.before + " -> " + renaming.after;
  });
  if (!file.caveats.empty())
    os << "  Take note:\n";
  // Each is about another node, so none is folded away.
  for (const std::string &text : file.caveats)
    os << "    " << printable(text) << '\n';
}

} // namespace

void writeTextFixReport(llvm::raw_ostream &os, const FixReport &report,
                        const ReportOptions &options) {
  for (const FileFixes &file : report.files)
    if (!file.changes.empty())
      printChanges(os, file, options.color);
  for (const FileFixes &file : report.files)
    printFixes(os, file, options.showAll);
  for (const Proof &proof : report.proofs)
    writeProofSummary(os, proof);
  if (llvm::any_of(report.files, [](const FileFixes &file) { return !file.renamings.empty(); }))
    os << '\n' << caveat;
  os << (report.isWritten ? "\nWhat is left:\n" : "\nNothing was written. What would be left:\n");
  writeTextReport(os, report.remaining, options);
}

} // namespace tftidy
