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

  /// Fails if the tensor's bytes are not all there. It does not read them.
  llvm::Error checkStored(llvm::StringRef key);
  /// Reads the tensor, and fails if a checksum is wrong.
  llvm::Expected<std::uint64_t> countNans(llvm::StringRef key);
  /// A tensor, or the part that `slice` names; see `ArraySlice::parse`.
  llvm::Expected<Array> read(llvm::StringRef key, llvm::StringRef slice);
  /// The bytes of a scalar string.
  llvm::Expected<std::string> readString(llvm::StringRef key);

private:
  llvm::Error readV1Slices();

  std::optional<Checkpoint> bundle;
  Checkpoint::Entries v1Tensors;
  std::vector<std::string> v1Shards;
  /// By key. They are all read when the first is needed.
  std::optional<std::map<std::string, std::vector<std::pair<ArraySlice, Array>>, std::less<>>>
      v1Slices;
};

} // namespace tftidy::model
