// What the location of an op from an MLIR file tells us: its node's name, and its place in the
// file.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Location.h"
#include "mlir/IR/Operation.h"

#include <optional>

namespace tftidy {

/// The name of the graph node that `op` stands for. Names may repeat, and be illegal in a GraphDef.
std::optional<llvm::StringRef> nodeNameOf(mlir::Operation *op);

/// The node name in a location: a name, the callee of a call site, or the first name of a fusion.
std::optional<llvm::StringRef> nodeNameOf(mlir::Location location);

/// Where `op` stands in the text that was read; null if it did not come from text.
mlir::FileLineColLoc sourcePointOf(mlir::Operation *op);
mlir::FileLineColLoc sourcePointOf(mlir::Location location);

/// A location that prints as `written`, and that also remembers `point`.
mlir::Location withSourcePoint(mlir::Location written, mlir::FileLineColLoc point);
mlir::Location withoutSourcePoint(mlir::Location location);

} // namespace tftidy
