#pragma once

#include "analyzer/Analyses.h"
#include "driver/settings/ResolvedSettings.h"

namespace tftidy {

/// Makes sure that each fetch and feed names a node in at least one program of a file.
class FetchTracker {
public:
  explicit FetchTracker(const ResolvedSettings &settings);

  void add(Analyses &program);
  /// A `ReadError` for the first fetch that no program had.
  llvm::Error finish() const;

private:
  struct Unmatched {
    llvm::StringRef flag;
    llvm::StringRef fetch;
    std::string suggestion;
  };

  std::vector<Unmatched> unmatched;
};

} // namespace tftidy
