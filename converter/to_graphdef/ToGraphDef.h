#pragma once

#include "converter/ConversionWarnings.h"
#include "formats/proto/saved_model.pb.h"
#include "ops/OpTable.h"

#include "mlir/IR/BuiltinOps.h"

namespace tftidy {

/// Writes a valid module of an MLIR file as a graph with its library. If the graph is made from a
/// function with results, `signature` names its inputs and outputs. Errors are `ReadError`s.
llvm::Error toGraphDef(mlir::ModuleOp module, OpTable &ops, tensorflow::GraphDef &graph,
                       tensorflow::SignatureDef &signature, ConversionWarnings &losses);

} // namespace tftidy
