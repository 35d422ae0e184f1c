#pragma once

#include "analyzer/view/Graph.h"

namespace tftidy {

/// False only if it is certain that TensorFlow has no kernel for the node, with its dtypes, on a
/// device of this type. We know its kernels for "CPU" and "GPU".
bool mayRunOn(const Node &node, llvm::StringRef deviceType);

} // namespace tftidy
