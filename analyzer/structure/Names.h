#pragma once

#include "analyzer/Analyses.h"
#include "support/NameIndex.h"

namespace tftidy {

/// Finds nodes by name. Each body has its own names.
class Names {
public:
  explicit Names(Analyses &analyses);

  /// The first node of that name, or null.
  const Node *find(const Body &body, llvm::StringRef name) const;
  void prefetch(const Body &body, llvm::StringRef name) const {
    tables[body.id].index.prefetch(name);
  }
  /// The node that a user's "name", "name:0" or "^name" stands for, in a top-level graph or, where
  /// names are only labels, anywhere.
  const Node *findFetch(llvm::StringRef text) const;

  /// Each node whose name an earlier one of its body has too.
  llvm::ArrayRef<const Node *> repeats() const { return repeated; }

  /// The node that `name`, which `body` lacks, most likely meant: the same under another scope, or
  /// with a slip of spelling. A graph with very many wrong names gets guesses for the first only.
  const Node *nearest(const Body &body, llvm::StringRef name);

private:
  struct Table {
    std::vector<const Node *> named;
    NameIndex index;
  };

  const Graph &graph;
  std::vector<Table> tables; ///< By body.
  std::vector<const Node *> repeated;
  std::size_t comparisonsLeft = 2'000'000;
};

} // namespace tftidy
