#pragma once

#include "backend/executor/Device.h"
#include "backend/gpu/Driver.h"

namespace tftidy::backend {

struct GpuOptions {
  /// Sends matrix products to cuBLAS and convolutions to cuDNN, where those load.
  bool usesLibraries = false;
  /// Lets those libraries round the factors of float32 products to 11 bits.
  bool allowsTf32 = false;
};

std::unique_ptr<Device> makeGpuDevice(std::unique_ptr<Driver> driver, GpuOptions options);

/// The first card that CUDA shows. Throws, saying why, if there is none.
std::unique_ptr<Driver> openCuda();
/// An emulation of a card with that much memory.
std::unique_ptr<Driver> makeEmulator(std::uint64_t memoryBytes);

} // namespace tftidy::backend
