#pragma once

#include "exporters/rewrite/MlirStatements.h"
#include "exporters/rewrite/TextEdit.h"

#include "llvm/ADT/DenseSet.h"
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

/// Names for new values, which a text does not have.
struct FreshValueNames {
  explicit FreshValueNames(llvm::StringRef text);

  std::string prefix = "%fix";
  unsigned count = 0;
};

/// Does the same for changed copies of parts of a module, fresh from the importer. No two of its
/// results add a value of the same name.
class MlirExcerptEditor {
public:
  MlirExcerptEditor(llvm::StringRef text, mlir::ModuleOp module)
      : text(text), module(module), statements(text, module), fresh(text) {}

  /// Nothing if the layout could mislead it, or if one of the module's ops that were only partly
  /// copied would have to be printed anew.
  std::optional<std::vector<TextEdit>> editsFor(mlir::ModuleOp excerpt,
                                                const llvm::DenseSet<mlir::Operation *> &abridged);

private:
  llvm::StringRef text;
  mlir::ModuleOp module;
  MlirStatements statements;
  FreshValueNames fresh;
};

} // namespace tftidy
