#include "backend/gpu/Pool.h"

namespace tftidy::backend {

/// Eight sizes to each doubling, so that tensors of nearly one size share blocks.
static std::size_t blockSizeFor(std::size_t bytes) {
  constexpr std::size_t least = 512;
  return llvm::alignTo(std::max(bytes, least), std::max(llvm::bit_floor(bytes) / 8, least));
}

std::uint64_t Pool::allocate(std::size_t bytes) {
  std::size_t size = blockSizeFor(bytes);
  Driver::Address block = takeBlock(size);
  lentBytes += size;
  mostLentBytes = std::max(mostLentBytes, lentBytes);
  driver.reuse(block, bytes);
  return block;
}

Driver::Address Pool::takeBlock(std::size_t size) {
  if (auto found = idle.find(size); found != idle.end()) {
    idleBytes -= size;
    return idle.extract(found).mapped();
  }
  // Where sizes keep changing, idle blocks would in time take the whole card.
  constexpr std::size_t slack = std::size_t{256} << 20;
  if (idleBytes > slack + (4 * mostLentBytes))
    releaseIdle();
  std::optional<Driver::Address> block = driver.allocate(size);
  if (!block) {
    releaseIdle();
    block = driver.allocate(size);
  }
  if (!block)
    failMachine("{0} is out of memory: tensors hold {1} MB of it, and {2} MB more are needed",
                driver.name(), lentBytes >> 20, llvm::divideCeil(size, 1 << 20));
  return *block;
}

void Pool::release(std::uint64_t address, std::size_t bytes) noexcept {
  std::size_t size = blockSizeFor(bytes);
  driver.reuse(address, 0);
  idle.emplace(size, address);
  idleBytes += size;
  lentBytes -= size;
}

void Pool::releaseIdle() {
  for (Driver::Address block : llvm::make_second_range(idle))
    driver.release(block);
  idle.clear();
  idleBytes = 0;
}

void Pool::upload(std::uint64_t to, const void *from, std::size_t bytes) {
  if (bytes > 0)
    driver.upload(to, from, bytes);
}

void Pool::download(void *to, std::uint64_t from, std::size_t bytes) {
  if (bytes > 0)
    driver.download(to, from, bytes);
}

} // namespace tftidy::backend
