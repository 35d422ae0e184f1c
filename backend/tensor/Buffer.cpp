#include "backend/tensor/Buffer.h"

#include "backend/tensor/Failure.h"

#include "llvm/Support/Alignment.h"

#include <cstdlib>
#include <sys/mman.h>

namespace tftidy::backend {

/// Faulting a large tensor in, page by page, can cost more than the op that fills it.
static void askForHugePages(char *start, std::size_t bytes) {
  constexpr std::size_t hugePage = std::size_t{2} << 20;
  if (bytes < 8 * hugePage)
    return;
  std::size_t skipped = llvm::offsetToAlignedAddr(start, llvm::Align(hugePage));
  madvise(start + skipped, llvm::alignDown(bytes - skipped, hugePage), MADV_HUGEPAGE);
}

/// In the heap, a small allocation would soon split the hole that such a tensor leaves, and the
/// next of its size would need new pages.
static bool hasOwnMapping(std::size_t bytes) { return bytes >= std::size_t{128} << 20; }

static void *mapPages(std::size_t bytes) {
  void *pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

Buffer::~Buffer() {
  if (allocation && hasOwnMapping(bytes))
    munmap(allocation, bytes);
  else
    std::free(allocation);
  if (device)
    device->release(deviceAddress, bytes);
}

char *Buffer::onHost(Intent intent) {
  if (!host) {
    // `aligned_alloc` is slow, and splinters the heap.
    constexpr std::size_t cacheLine = 64;
    std::size_t slack = bytes > 4 * cacheLine ? cacheLine : 1;
    allocation = hasOwnMapping(bytes) ? mapPages(bytes) : std::malloc(bytes + slack);
    if (!allocation)
      failMachine("out of memory for a tensor of {0} bytes", bytes);
    host =
        static_cast<char *>(allocation) + llvm::offsetToAlignedAddr(allocation, llvm::Align(slack));
    askForHugePages(host, bytes);
  }
  if (isOnlyOnDevice())
    device->download(host, deviceAddress, bytes);
  isCurrentOnHost = true;
  isCurrentOnDevice &= intent == Intent::Read;
  return host;
}

std::uint64_t Buffer::addressIn(DeviceMemory *memory, Intent intent) {
  if (!memory)
    return reinterpret_cast<std::uintptr_t>(onHost(intent));
  if (!device) {
    deviceAddress = memory->allocate(bytes);
    device = memory;
  }
  if (isCurrentOnHost && !isCurrentOnDevice)
    device->upload(deviceAddress, host, bytes);
  isCurrentOnDevice = true;
  isCurrentOnHost &= intent == Intent::Read;
  return deviceAddress;
}

} // namespace tftidy::backend
