#pragma once

#include "backend/executor/Device.h"

#include <memory>

namespace tftidy::backend {

/// Runs every launch, in code that it compiles on first use. With `usesLibrary`, matrix products
/// and convolutions go to oneDNN where that is installed.
std::unique_ptr<Device> makeCpuDevice(bool usesLibrary);

} // namespace tftidy::backend
