#pragma once

#include "diagnostics/Finding.h"
#include "formats/ModelFile.h"
#include "importers/ImportedModule.h"

#include <memory>
#include <string>
#include <vector>

namespace tensorflow {
class OpList;
} // namespace tensorflow

namespace tftidy {

/// Something that was noticed while a file was read, and that did not stop the reading.
struct Remark {
  enum class Kind : std::uint8_t { InvalidMlir, UnknownDialect, UnknownField, RepeatedField };

  Kind kind;
  std::string message;
  Position position;
  /// Stored in users' baselines, so it must stay the same when `message` is reworded.
  std::string fingerprintKey = {};
};

struct ImportOptions {
  bool splitInputFile = false;
  /// Ops that the model may use without declaring them. They must outlive it.
  const tensorflow::OpList *customOps = nullptr;
};

/// A file and all that it holds. Each member depends on those before it.
struct Model {
  ModelFile file;
  std::unique_ptr<mlir::MLIRContext> context;
  std::vector<ImportedModule> programs; ///< A chunk of MLIR that does not verify has none.
  std::vector<Remark> remarks;
  ImportOptions options;
};

/// Errors are `ReadError`s.
llvm::Expected<Model> importModel(ModelFile file, const ImportOptions &options = {});

/// Gives the model the checkpoint and assets of the model file at `path`, in place of its own.
void locateModelFiles(Model &model, llvm::StringRef path);

} // namespace tftidy
