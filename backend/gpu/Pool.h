#pragma once

#include "backend/gpu/Driver.h"

#include <map>

namespace tftidy::backend {

/// Keeps the blocks that tensors give up, since the driver's own allocator waits for the card. The
/// card works in order, so a block can be lent again while a kernel is still reading it.
class Pool : public DeviceMemory {
public:
  explicit Pool(Driver &driver) : driver(driver) {}
  Pool(const Pool &) = delete;
  Pool &operator=(const Pool &) = delete;
  ~Pool() override { releaseIdle(); }

  std::uint64_t allocate(std::size_t bytes) override;
  void release(std::uint64_t address, std::size_t bytes) noexcept override;
  void upload(std::uint64_t to, const void *from, std::size_t bytes) override;
  void download(void *to, std::uint64_t from, std::size_t bytes) override;

private:
  Driver::Address takeBlock(std::size_t size);
  void releaseIdle();

  Driver &driver;
  std::multimap<std::size_t, Driver::Address> idle; ///< By size.
  std::size_t idleBytes = 0;
  std::size_t lentBytes = 0;
  std::size_t mostLentBytes = 0;
};

/// Where the first element of `view` is in `memory`.
inline std::uint64_t addressOf(const StridedView &view, DeviceMemory &memory, Intent intent) {
  return view.buffer->addressIn(&memory, intent) + (view.offset * widthOf(view.dtype));
}

} // namespace tftidy::backend
