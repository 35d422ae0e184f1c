#pragma once

#include "formats/checkpoint/Checkpoint.h"

namespace tftidy::model {

/// A checkpoint of either format, as far as judging a model needs it. Errors name the file.
class Weights {
public:
  /// Reads the index. With `readsAll`, a V1 checkpoint's checksums are checked too.
  static llvm::Expected<Weights> open(llvm::StringRef prefix, bool readsAll);

  const Checkpoint::Entries &tensors() const { return bundle ? bundle->tensors() : v1Tensors; }
  /// Null if there is no such tensor.
  const Checkpoint::Entry *find(llvm::StringRef key) const;
  bool isV1() const { return !bundle; }

  /// Fails if the tensor's bytes are not all there. It does not read them.
  llvm::Error checkStored(llvm::StringRef key);
  /// Reads the tensor, and fails if a checksum is wrong.
  llvm::Expected<std::uint64_t> countNans(llvm::StringRef key);
  /// The bytes of a scalar string.
  llvm::Expected<std::string> readString(llvm::StringRef key);

private:
  std::optional<Checkpoint> bundle;
  Checkpoint::Entries v1Tensors;
};

} // namespace tftidy::model
