#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

namespace model {
struct Asset;
} // namespace model

/// The nodes that read or write files, or use the network, and the paths that they are given.
class FileUses {
public:
  struct FileUse {
    const Node *node;
    Trait traits;
    const model::Asset *asset = nullptr; ///< If that is all that it opens.
    llvm::StringRef path = {};           ///< If the graph states it.
  };

  explicit FileUses(Analyses &analyses);

  /// Those of the model's own saver are left out.
  llvm::ArrayRef<FileUse> all() const { return uses; }

private:
  std::vector<FileUse> uses;
};

} // namespace tftidy
