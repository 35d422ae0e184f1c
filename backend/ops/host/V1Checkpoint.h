// The checkpoints of before TensorFlow 0.12: a sorted table of tensor slices in each shard
// (util/saved_tensor_slice.proto).
#pragma once

#include "backend/executor/DeviceContext.h"
#include "formats/checkpoint/ArraySlice.h"

#include <map>

namespace tftidy::backend {

struct SavedSlice {
  ArraySlice slice;
  Tensor value;
};
/// By key.
using SavedFile = std::map<std::string, std::vector<SavedSlice>>;

/// The file of that name, or the shards of "NAME-?????-of-00002". None if the name is the prefix of
/// a V2 checkpoint, or of nothing.
std::vector<std::string> v1ShardsOf(llvm::StringRef name);

/// Fails with the kind `Machine` if a shard is missing or damaged.
SavedFile readV1Checkpoint(llvm::ArrayRef<std::string> shards, const DeviceContext &machine);

} // namespace tftidy::backend
