#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace tftidy {

/// What a new export of a model changes for its clients and its servers.
struct ModelDiff {
  struct Change {
    std::string kind; ///< "meta-graph", "signature", "variable", "asset" or "runtime".
    std::string message;
    bool isBreaking;
  };

  std::string oldPath;
  std::string newPath;
  std::vector<Change> changes;

  std::size_t breakingCount() const {
    return std::ranges::count(changes, true, &Change::isBreaking);
  }
};

} // namespace tftidy
