#pragma once

#include "diagnostics/Finding.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace tftidy {

/// Names the findings of one file so that each keeps its name from run to run, when lines move or
/// a message is reworded.
class Fingerprinter {
public:
  explicit Fingerprinter(const FileReport &file) : file(&file) {}

  /// A hash of the rule and the place, then a count of the findings so far that share them.
  std::string next(const Finding &finding);

private:
  const FileReport *file;
  llvm::StringMap<unsigned> uses;
};

} // namespace tftidy
