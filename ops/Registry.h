// TensorFlow's op registry, as `scripts/generate_op_table.py` recorded it. Only the ops that are
// asked for are decoded, so the table costs nothing at start-up.
#pragma once

#include "ops/OpDef.h"

#include <optional>
#include <string>
#include <vector>

namespace tftidy::registry {

struct Release {
  std::string name; ///< Such as "2.22.0".
  int graphVersion = 0;
};

/// The TensorFlow that the table describes.
Release release();

/// Fills in all but the name and the semantics.
std::optional<OpDef> find(llvm::StringRef name, mlir::MLIRContext *context);
bool contains(llvm::StringRef name);

/// False if TensorFlow would not register an op under this name, so that it must be a function's.
bool couldBeOp(llvm::StringRef name);

/// Every op, in order.
std::vector<llvm::StringRef> names();

} // namespace tftidy::registry
