#pragma once

#include "analyzer/view/Graph.h"

namespace tftidy {

/// What TensorFlow runs when it loads a model: the saver's restore op, and then one init op.
struct Loader {
  explicit Loader(const Graph &graph);

  /// Both are null if the model has no `SaverDef`.
  const Reference *restoreOp = nullptr;
  const Reference *filename = nullptr;
  /// With no `SaverDef`, as in a TF-Hub module, Python's loaders make a saver for the `variables`
  /// collection. These are the nodes that it names.
  std::vector<const Node *> savedByDefault;
  /// The tensors that are fed the paths of assets.
  llvm::SmallVector<const Reference *, 1> assets;
  /// The entries of the first of these that a SavedModel has: the init op's signature, the main op
  /// collection, the legacy one. With more than one, it does not load (`GetInitOp` in
  /// cc/saved_model/loader_util.cc). Empty for any other kind of model.
  llvm::SmallVector<const Reference *, 1> initOps;
};

} // namespace tftidy
