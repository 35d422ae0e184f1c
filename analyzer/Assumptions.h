#pragma once

#include "analyzer/placement/DeviceSpec.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/VersionTuple.h"

#include <string>
#include <vector>

namespace tftidy {

/// What the user says about how the model will be run.
struct Assumptions {
  /// Nodes or tensors that run in one step. Those that the graph lacks are left out.
  std::vector<std::string> fetches;
  /// Tensors that some step is given, and does not compute.
  std::vector<std::string> feeds;
  /// The devices that exist; empty if that is unknown.
  std::vector<DeviceSpec> devices;
  bool softPlacement = false;
  /// The release of TensorFlow that is to load the model; empty if none is named.
  llvm::VersionTuple targetRelease;
  /// The custom ops that the runtime has: globs of their names, or the names of packages.
  std::vector<std::string> runtimeOps;
  /// The prefix of a checkpoint to restore in place of the model's own, or empty.
  std::string checkpoint;
  /// Whether to read the weights, and not only the checkpoint's index.
  bool readsWeights = false;

  /// The devices that the placer may choose for a group that asks for `wanted`.
  llvm::SmallVector<const DeviceSpec *> devicesFor(const DeviceSpec &wanted) const {
    DeviceSpec binding = softPlacement ? wanted.addressSpace() : wanted;
    llvm::SmallVector<const DeviceSpec *> matching;
    for (const DeviceSpec &device : devices)
      if (!device.conflictWith(binding))
        matching.push_back(&device);
    return matching;
  }
};

} // namespace tftidy
