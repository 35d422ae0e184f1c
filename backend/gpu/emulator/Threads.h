#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>
#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace tftidy::backend {

/// The thread that the emulator is running. Kernels are compiled with the address of this.
struct EmulatedThread {
  std::uint32_t number = 0;
  std::uint32_t blockX = 0;
  std::uint32_t blockY = 0;
  std::uint32_t gridY = 0;
  /// The barrier at which it waits, from 1. It is 0 at its start, and again once it has ended.
  std::uint32_t barrier = 0;
  /// Where it keeps its registers while it waits.
  std::uint64_t *registers = nullptr;

  /// Gives the host's address for each load and store.
  void *(*access)(void *owner, std::uint64_t address, std::uint32_t bytes, std::uint32_t isStore);
  void *owner;
};

/// Makes a kernel of NVVM into a function for the host, which runs `thread` up to its next barrier.
/// `addShared` gives an address for each array in shared memory. Returns the number of registers.
std::size_t makeResumable(llvm::Function &kernel, EmulatedThread &thread,
                          llvm::function_ref<std::uint64_t(std::size_t bytes)> addShared);

} // namespace tftidy::backend
