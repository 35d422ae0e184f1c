#pragma once

#include "fixer/patch/Patch.h"

#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinOps.h"

namespace tftidy {

/// What a patch would make of the few ops that it concerns. The module itself stays as it is, so
/// that many patches can each be tried alone, at a cost that does not depend on its size.
struct Excerpt {
  /// Copies of those ops and of their neighbours, patched. An operand whose op was left out is
  /// still the original's value.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The originals that were copied with all that is in them, in their order.
  std::vector<mlir::Operation *> whole;
  /// The modules, functions and graphs around those, which were copied with only them.
  llvm::DenseSet<mlir::Operation *> abridged;
  /// How many ops and operands were copied.
  std::size_t size = 0;
};

/// Nothing if the patch changes more than ops, such as a collection.
std::optional<Excerpt> applyToExcerpt(const Patch &patch, mlir::ModuleOp module);

} // namespace tftidy
