#pragma once

#include "analyzer/view/Graph.h"
#include "ops/OpTable.h"

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace tftidy {

/// The view points into `module` and `ops`. An MLIR module must have passed its verifiers.
std::unique_ptr<Graph> buildGraph(mlir::ModuleOp module, OpTable &ops);

} // namespace tftidy
