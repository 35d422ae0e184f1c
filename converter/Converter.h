#pragma once

#include "converter/ConversionWarnings.h"
#include "formats/proto/saved_model.pb.h"
#include "importers/Model.h"

#include <string>
#include <vector>

namespace tftidy {

/// Converts a model to another format, in memory. Call `load`, `encode` and `write`, in that order.
class Converter {
public:
  struct Target {
    ModelKind kind;
    bool isTextProto = false;
    bool isMlirBytecode = false;
    /// They choose a meta graph of a SavedModel, and become the tags of any other input.
    std::vector<std::string> tags;
  };

  Converter(Model &model, Target target, ConversionWarnings &losses)
      : model(model), file(model.file), target(std::move(target)), losses(losses) {}

  /// Selects what is to be converted, and refuses what the target cannot hold.
  llvm::Error load();
  /// Warns of what keeps TensorFlow from loading the result with no variables or assets beside it.
  void warnIfIncomplete() const;
  llvm::Error encode();
  llvm::Error write(llvm::raw_ostream &os) const;

  /// True if the result is the input's own message. Its bytes are then kept, as a SavedModel's
  /// fingerprint holds their hash.
  bool isSameMessage() const { return file.kind() == target.kind && target.tags.empty(); }

private:
  bool holdsTags() const;
  void setTags(llvm::ArrayRef<std::string> tags);
  void tagBareGraph();
  llvm::Error loadMlir();
  llvm::Error loadProtobuf();
  llvm::Error reprintMlir();

  Model &model;
  const ModelFile &file;
  Target target;
  ConversionWarnings &losses;
  /// The model between `load` and `encode`, unless both formats are MLIR.
  tensorflow::SavedModel saved;
  /// The index of the input's meta graph that `saved` holds first.
  int chosen = 0;
  // What `encode` makes: a module, or else protobuf wire format or MLIR text.
  mlir::OwningOpRef<mlir::ModuleOp> converted;
  std::string encoded;
};

} // namespace tftidy
