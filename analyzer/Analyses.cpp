#include "analyzer/Analyses.h"

#include "model/MetaGraph.h"

namespace tftidy {

const model::MetaGraph &Analyses::model() {
  if (!metaGraph) {
    auto empty = std::make_shared<model::MetaGraph>();
    results[mlir::TypeID::get<model::MetaGraph>()] = empty;
    metaGraph = empty.get();
  }
  return *metaGraph;
}

} // namespace tftidy
