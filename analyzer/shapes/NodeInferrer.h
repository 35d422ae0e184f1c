#pragma once

#include "analyzer/shapes/FactsPool.h"
#include "analyzer/view/Graph.h"

#include <vector>

namespace tftidy {

using FactsList = llvm::ArrayRef<const TensorFacts *>;

/// Runs the shape functions of nodes. Layers repeat, so it remembers what recent ones gave.
class NodeInferrer {
public:
  NodeInferrer(FactsPool &pool, const Graph &graph, Knowledge knowledge)
      : pool(pool), options{knowledge, graph.versions}, recent(cacheSize) {}

  /// The facts of each output. If there is a fault, it is put in `fault` and they are unknown.
  FactsList infer(const Node &node, FactsList inputs, std::optional<ShapeFault> &fault);
  /// One output, with the place among the inputs that each of its sizes comes from.
  InferredTensor explain(const Value &output, FactsList inputs) const;

private:
  static constexpr std::size_t cacheSize = 1024;

  struct Entry {
    const OpDef *op = nullptr;
    mlir::DictionaryAttr attributes;
    llvm::SmallVector<const TensorFacts *, 4> inputs;
    llvm::SmallVector<const TensorFacts *, 2> outputs;
  };

  FactsPool &pool;
  InferenceOptions options;
  std::vector<Entry> recent;
};

} // namespace tftidy
