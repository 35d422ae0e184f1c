#pragma once

#include "analyzer/Assumptions.h"
#include "analyzer/view/Graph.h"

#include "llvm/ADT/DenseMap.h"
#include "mlir/Support/TypeID.h"

#include <memory>

namespace tftidy {

namespace model {
class MetaGraph;
} // namespace model

/// Computes each analysis of one graph on first use, and keeps it. An analysis is a class with a
/// constructor from `Analyses &`.
class Analyses {
public:
  Analyses(const Graph &graph, const Assumptions &assumptions,
           const model::MetaGraph *metaGraph = nullptr)
      : graph(graph), assumptions(assumptions), metaGraph(metaGraph) {}

  /// What surrounds the graph; see model/MetaGraph.h. It is empty if none was given.
  const model::MetaGraph &model();

  template <typename Analysis>
  Analysis &get() {
    mlir::TypeID key = mlir::TypeID::get<Analysis>();
    if (auto found = results.find(key); found != results.end())
      return *static_cast<Analysis *>(found->second.get());
    auto result = std::make_shared<Analysis>(*this);
    results[key] = result;
    return *result;
  }

  const Graph &graph;
  const Assumptions &assumptions;

private:
  const model::MetaGraph *metaGraph;
  llvm::DenseMap<mlir::TypeID, std::shared_ptr<void>> results;
};

} // namespace tftidy
