#pragma once

#include "backend/gpu/kernels/Mapping.h"

#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace tftidy::backend {

/// What CUDA allows a launch on every card of compute capability 5.0 or later.
struct LaunchLimits {
  static constexpr std::uint64_t gridX = (std::uint64_t{1} << 31) - 1;
  static constexpr std::uint64_t gridY = 65535;
  static constexpr int threads = 1024;
  static constexpr std::size_t sharedBytes = std::size_t{48} << 10;
  static constexpr std::size_t parameterBytes = 4096;
};
static_assert(threadsPerBlock <= LaunchLimits::threads);

/// A card, or the emulation of one. Work is done in the order of these calls, but may not be done
/// when they return. They throw `RunFailure`, perhaps for earlier work.
class Driver {
public:
  using Address = std::uint64_t;
  using Kernel = void *;

  virtual ~Driver() = default;

  /// For people: "gpu (NVIDIA H100)".
  virtual std::string name() const = 0;

  /// Nothing if there is not enough memory.
  virtual std::optional<Address> allocate(std::size_t bytes) = 0;
  virtual void release(Address block) noexcept = 0;
  /// Says that what `block` held is void, and that only its first `bytes` will now be used.
  virtual void reuse(Address block, std::size_t bytes) noexcept {}

  virtual void upload(Address to, const void *from, std::size_t bytes) = 0;
  virtual void download(void *to, Address from, std::size_t bytes) = 0;
  virtual void copy(Address to, Address from, std::size_t bytes) = 0;

  /// Takes what `lowerToNvvm` gives. The kernel lives as long as the driver does.
  virtual Kernel load(std::unique_ptr<llvm::Module> module, const std::string &name) = 0;
  /// Each block has `threadsPerBlock` threads.
  virtual void launch(Kernel kernel, Grid grid, llvm::ArrayRef<std::uint64_t> arguments) = 0;
  /// Makes this thread the one that uses it.
  virtual void attach() noexcept {}
  /// Waits for all work.
  virtual void finish() = 0;
};

} // namespace tftidy::backend
