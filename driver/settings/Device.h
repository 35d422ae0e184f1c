#pragma once

#include "analyzer/placement/DeviceSpec.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// What `name` leaves out is as in a local session. The result points into it.
llvm::Expected<DeviceSpec> parseDevice(llvm::StringRef name);

} // namespace tftidy
