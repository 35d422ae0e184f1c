// The tensors of a V1 checkpoint; see formats/checkpoint/V1Index.h.
#pragma once

#include "backend/executor/DeviceContext.h"
#include "formats/checkpoint/ArraySlice.h"
#include "formats/checkpoint/V1Index.h"

#include <map>

namespace tftidy::backend {

struct SavedSlice {
  ArraySlice slice;
  Tensor value;
};
/// By key.
using SavedFile = std::map<std::string, std::vector<SavedSlice>>;

/// Fails with the kind `Machine` if a shard is missing or damaged.
SavedFile readV1Checkpoint(llvm::ArrayRef<std::string> shards, const DeviceContext &machine);

} // namespace tftidy::backend
