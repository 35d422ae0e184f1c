#pragma once

#include "converter/ConversionWarnings.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace tensorflow {
class GraphDef;
} // namespace tensorflow

namespace tftidy {

/// A valid module in `tf_executor` form. `graph` is the view of `message`. Errors are `ReadError`s.
llvm::Expected<mlir::OwningOpRef<mlir::ModuleOp>>
toMlir(const Graph &graph, const tensorflow::GraphDef &message, ConversionWarnings &losses);

} // namespace tftidy
