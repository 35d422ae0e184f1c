#pragma once

#include "formats/ModelFile.h"
#include "formats/SavedModelFolder.h"
#include "formats/protobuf/Rope.h"
#include "support/OutputFile.h"

#include <optional>
#include <string>

namespace tftidy {

/// A fixed model that is not yet where it is to go, and can be read back before it is.
///
/// One that goes to a plain file waits on the disk beside that, so its weights are copied only once
/// and are never in the heap. Any other waits in memory.
class PendingModel {
public:
  struct Destination {
    std::string path; ///< Empty if the model is not to be written.
    bool isInPlace = false;
  };

  static llvm::Expected<PendingModel> make(const Rope &content, const ModelFile &original,
                                           bool hasChanged, Destination destination);

  /// The result must not outlive this.
  llvm::Expected<ModelFile> readBack(llvm::StringRef name) const;
  /// An error if the input that this is to replace has changed since it was read.
  llvm::Error checkTarget() const {
    return staged ? staged->checkTarget() : llvm::Error::success();
  }
  llvm::Error commit();
  /// Only for a model with no destination.
  llvm::StringRef contentInMemory() const { return inMemory ? *inMemory : llvm::StringRef(); }

private:
  Destination destination;
  std::optional<StagedFile> staged;
  std::optional<std::string> inMemory;
  /// Set for a SavedModel.
  std::optional<SavedModelOptions> folder;
};

} // namespace tftidy
