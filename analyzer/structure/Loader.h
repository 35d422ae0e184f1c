#pragma once

#include "analyzer/view/Graph.h"
#include "model/LoadSequence.h"

namespace tftidy {

/// What loading the model runs, as nodes of its graph.
struct Loader : model::LoadSequence<Reference> {
  explicit Loader(const Graph &graph);

  /// The nodes that `defaultSaverFields` name.
  std::vector<const Node *> savedByDefault;
};

} // namespace tftidy
