#pragma once

#include "exporters/rewrite/TextEdit.h"

#include "mlir/IR/BuiltinOps.h"

#include <vector>

namespace tftidy {

/// The edits that make `text` say what `after` does. Both modules were imported from `text` into
/// one context, and `after` was then changed. Only the ops that differ are printed anew.
///
/// This works from the places of ops alone, and odd layouts can mislead it: the caller must parse
/// the result and compare.
std::vector<TextEdit> editMlirText(llvm::StringRef text, mlir::ModuleOp before,
                                   mlir::ModuleOp after);

} // namespace tftidy
