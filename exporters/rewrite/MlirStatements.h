#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <vector>

namespace tftidy {

/// Finds how the ops and values of a module, fresh from the importer, stand in its text.
class MlirStatements {
public:
  struct Span {
    std::size_t begin; ///< Of the names of the results, if there are any.
    std::size_t op;    ///< Of the op's name.
    std::size_t end;
  };

  MlirStatements(llvm::StringRef text, mlir::ModuleOp module);

  /// The outermost op at the place that `location` remembers; null if there is none.
  mlir::Operation *opAt(mlir::Location location) const;
  /// False for an op that the text leaves out, such as an empty `yield`.
  bool isWritten(mlir::Operation *op) const { return opAt(op->getLoc()) == op; }
  /// Nothing for an op that is not written. It reads all of the op's text.
  std::optional<Span> spanOf(mlir::Operation *op) const;
  /// Such as "%x" or "%pair#1"; empty if it has no name in the text.
  std::string spellingOf(mlir::Value value) const;

  /// The comments inside `span`, each without its line ending.
  std::vector<llvm::StringRef> commentsIn(Span span) const;

private:
  std::optional<std::size_t> offsetOf(mlir::Location location) const;
  std::size_t startOfResults(std::size_t op) const;

  llvm::StringRef text;
  std::vector<std::size_t> lineStarts;
  llvm::DenseMap<std::size_t, mlir::Operation *> opsByOffset;
};

/// The length of the string, comment or value name at the start of `text`, or else 1.
std::size_t mlirTokenLength(llvm::StringRef text);

} // namespace tftidy
