#pragma once

#include "analyzer/Analyses.h"
#include "driver/Criteria.h"

namespace tftidy {

/// What `name` leaves out is as in a local session. The result points into it.
llvm::Expected<DeviceSpec> parseDevice(llvm::StringRef name);

/// Makes sure that each fetch and feed names a node in at least one program of a file.
class FetchTracker {
public:
  explicit FetchTracker(const Criteria &criteria);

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
