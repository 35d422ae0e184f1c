#pragma once

#include "analyzer/Analyses.h"
#include "driver/Check.h"

namespace tftidy {

/// The result points into `options`.
llvm::Expected<Assumptions> assumptionsOf(const CheckOptions &options);

/// Makes sure that each fetch and feed names a node in at least one program of a file.
class FetchTracker {
public:
  explicit FetchTracker(const Assumptions &assumptions);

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
