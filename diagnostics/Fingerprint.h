#pragma once

#include "diagnostics/Finding.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace tftidy {

/// Names the findings of one file so that each keeps its name from run to run: when nodes are
/// reordered, the model is exported again or changes its form, or a message is reworded.
class Fingerprinter {
public:
  /// `scope` sets the names apart from those of other files, where a format needs that.
  explicit Fingerprinter(llvm::StringRef scope = "") : scope(scope) {}

  /// A hash of the rule and the subject, then a count of the findings so far that share them.
  std::string next(const Finding &finding);

private:
  std::string scope;
  llvm::StringMap<unsigned> uses;
};

} // namespace tftidy
