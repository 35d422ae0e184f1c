#pragma once

#include "ops/OpDef.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {

/// The ops that one model can use: TensorFlow's, and those that the model declares.
class OpTable {
public:
  explicit OpTable(mlir::MLIRContext *context) : context(context) {}

  /// Never fails: an op that nothing defines gets `Origin::Unknown`. The result stays put.
  const OpDef &lookUp(llvm::StringRef name);

  /// Adds a function or a custom op, unless its name is taken.
  void declare(OpDef op);

private:
  mlir::MLIRContext *context;
  llvm::StringMap<OpDef> ops;
};

} // namespace tftidy
