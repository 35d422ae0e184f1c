#pragma once

#include "diagnostics/Finding.h"
#include "formats/ModelFile.h"
#include "importers/Program.h"

#include <memory>
#include <string>
#include <vector>

namespace tftidy {

/// Something that was noticed while a file was read, and that did not stop the reading.
struct Remark {
  enum class Kind : std::uint8_t { InvalidMlir, UnknownDialect, UnknownField };

  Kind kind;
  std::string message;
  Position position;
};

/// A file and all that it holds. Each member depends on those before it.
struct Model {
  ModelFile file;
  std::unique_ptr<mlir::MLIRContext> context;
  std::vector<Program> programs; ///< A chunk of MLIR that does not verify has none.
  std::vector<Remark> remarks;
};

/// Errors are `ReadError`s.
llvm::Expected<Model> importModel(ModelFile file, bool splitInputFile = false);

} // namespace tftidy
