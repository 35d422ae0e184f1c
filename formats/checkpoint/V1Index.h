// The checkpoints of before TensorFlow 0.12: a sorted table of tensor slices in each shard
// (util/saved_tensor_slice.proto).
#pragma once

#include "formats/checkpoint/Checkpoint.h"

namespace tftidy {

/// The shards at a path, which may be a file, or stand for "PATH-?????-of-0000N" or be that
/// pattern. None if it is the prefix of a V2 checkpoint, or of nothing.
std::vector<std::string> v1ShardsOf(llvm::StringRef path);

/// The dtype and shape of each tensor. The checksums of the rest of a shard are checked only if
/// `readsAll`. Errors name the file.
llvm::Expected<Checkpoint::Entries> readV1Index(llvm::ArrayRef<std::string> shards, bool readsAll);

} // namespace tftidy
