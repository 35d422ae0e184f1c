#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tftidy::backend {

class Tensor;

/// What a handle or a variant holds: a variable, a queue, a list.
class Object {
public:
  virtual ~Object() = default;
  /// Its whole state, in a fixed order, so that two objects can be compared.
  virtual std::vector<Tensor> contents() const = 0;
};

/// The memory of an accelerator. It must outlive the buffers that have been in it.
class DeviceMemory {
public:
  virtual ~DeviceMemory() = default;
  virtual std::uint64_t allocate(std::size_t bytes) = 0;
  virtual void release(std::uint64_t address, std::size_t bytes) noexcept = 0;
  virtual void upload(std::uint64_t to, const void *from, std::size_t bytes) = 0;
  virtual void download(void *to, std::uint64_t from, std::size_t bytes) = 0;
};

enum class Intent : std::uint8_t { Read, Write };

/// Elements that any number of tensors share. Numbers are allocated where they are first used, and
/// move between the host and a device only when the other side asks for them.
class Buffer : public llvm::RefCountedBase<Buffer> {
public:
  explicit Buffer(std::size_t bytes) : bytes(bytes) {}
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer();

  char *onHost(Intent intent);
  /// The address in `memory`, or on the host if that is null.
  std::uint64_t addressIn(DeviceMemory *memory, Intent intent);
  /// True if reading it on the host would cost a transfer.
  bool isOnlyOnDevice() const { return isCurrentOnDevice && !isCurrentOnHost; }

  std::vector<std::string> strings;
  std::vector<std::shared_ptr<Object>> objects;
  /// The ref variable whose buffer this is or was, and which may write it in place. It is only
  /// compared, never dereferenced: the variable may be gone.
  const Object *liveViewOf = nullptr;

private:
  bool isCurrentOnHost = false;
  bool isCurrentOnDevice = false;
  std::size_t bytes;
  void *allocation = nullptr;
  char *host = nullptr;
  DeviceMemory *device = nullptr;
  std::uint64_t deviceAddress = 0;
};

} // namespace tftidy::backend
