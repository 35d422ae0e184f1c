#include "diagnostics/Fingerprint.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace tftidy {

std::string Fingerprinter::next(const Finding &finding) {
  std::string identity =
      llvm::join_items('\0', scope, finding.rule, finding.metaGraph, finding.subject);
  std::string hash = llvm::utohexstr(llvm::xxh3_64bits(identity), /*LowerCase=*/true, /*Width=*/16);
  return hash + ":" + llvm::utostr(++uses[hash]);
}

} // namespace tftidy
