#pragma once

#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace tftidy {

/// A single-threaded context that knows every dialect we read. Only `tf_type` is loaded: the
/// parser loads the others as it meets them, and code that builds ops calls `loadDialect` first.
std::unique_ptr<mlir::MLIRContext> makeContext();

} // namespace tftidy
