#pragma once

#include "ops/OpTable.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>
#include <string>

namespace tftidy {

namespace model {
class MetaGraph;
} // namespace model

/// A graph with its functions: a GraphDef, one meta graph, or one chunk of an MLIR file.
struct ImportedModule {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::unique_ptr<OpTable> ops;
  std::string tags = {}; ///< Those of a meta graph, as "serve,gpu".
  /// What surrounds the graph. `importModel` sets it.
  std::shared_ptr<const model::MetaGraph> metaGraph = {};
};

} // namespace tftidy
