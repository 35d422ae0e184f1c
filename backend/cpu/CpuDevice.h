#pragma once

#include "backend/executor/Device.h"

#include <functional>
#include <memory>

namespace tftidy::backend {

/// Runs every launch, in code that it compiles on first use. With `usesLibrary`, matrix products
/// and convolutions go to oneDNN where that is installed; where it is not, `onMissingLibrary` is
/// called once, when enough of them have been done for that to matter.
std::unique_ptr<Device> makeCpuDevice(bool usesLibrary,
                                      std::function<void()> onMissingLibrary = {});

} // namespace tftidy::backend
