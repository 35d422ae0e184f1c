#pragma once

#include "diagnostics/Finding.h"

#include "llvm/Support/Error.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <string>
#include <vector>

namespace tftidy {

struct MlirProblem {
  std::string message;
  Position position;        ///< In the whole file; none for bytecode.
  std::string dialect = {}; ///< The name of an unknown dialect.
};

struct MlirChunk {
  /// Null if a verifier rejects it. Its ops have no properties, only attributes, except for those
  /// of MLIR's own dialects. See `dialects/Locations.h` for their names and places.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::vector<MlirProblem> verifierErrors;
  /// One for each dialect that we lack, at its first op.
  std::vector<MlirProblem> unknownDialects;
};

/// Reads UTF-8 text with no byte order mark, or bytecode that `exportMlir` wrote. There is
/// one chunk, unless `splitInputFile` cuts the text at each `// -----`. What does not parse is a
/// `ReadError`. Nothing refers to `bytes` afterwards.
llvm::Expected<std::vector<MlirChunk>> importMlir(llvm::StringRef bytes, mlir::MLIRContext &context,
                                                  bool splitInputFile);

} // namespace tftidy
