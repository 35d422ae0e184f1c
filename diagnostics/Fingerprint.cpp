#include "diagnostics/Fingerprint.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace tftidy {
namespace {

/// The node's name; for an MLIR op that has none, the start of its text.
llvm::StringRef subjectOf(const Place &place, const FileReport &file) {
  constexpr std::size_t textBytes = 200;
  if (place.node)
    return *place.node;
  auto line = file.sourceLines.find(place.position.line);
  if (line == file.sourceLines.end())
    return {};
  return llvm::StringRef(line->second)
      .substr(std::max(place.position.column, 1U) - 1, textBytes)
      .trim();
}

} // namespace

std::string Fingerprinter::next(const Finding &finding) {
  std::string identity = llvm::join_items('\0', finding.rule, finding.metaGraph,
                                          finding.place.function, subjectOf(finding.place, *file));
  std::string hash = llvm::utohexstr(llvm::xxh3_64bits(identity), /*LowerCase=*/true, /*Width=*/16);
  return hash + ":" + llvm::utostr(++uses[hash]);
}

} // namespace tftidy
