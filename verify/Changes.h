#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy::backend {

/// The ops of either graph that the other lacks: in name, op, inputs or attributes. Devices and
/// attributes that begin with an underscore do not count, as they change no result here.
class Changes {
public:
  Changes(const Graph &original, const Graph &fixed);
  /// Treats exactly `nodes` as changed, to generate tests for them with no second graph.
  explicit Changes(llvm::ArrayRef<const Node *> nodes) : changed(llvm::from_range, nodes) {}

  bool contains(const Node &node) const { return changed.contains(&node); }
  /// True for an op of the original that the fixed graph lacks, or in which it computes something
  /// else, where a migration from refs to resources does not account for that.
  bool isEdited(const Node &node) const { return edited.contains(&node); }
  /// True for an op of the original that the fixed graph lacks, or has with another op or other
  /// attributes.
  bool isReplaced(const Node &node) const { return replaced.contains(&node); }

private:
  llvm::DenseSet<const Node *> changed;
  llvm::DenseSet<const Node *> edited;
  llvm::DenseSet<const Node *> replaced;
};

} // namespace tftidy::backend
