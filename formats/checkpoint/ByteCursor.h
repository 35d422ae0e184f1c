#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"

#include <cstdint>

namespace tftidy {

/// Takes values from the front of some bytes. A read past the end gives zero or nothing and marks
/// the cursor as failed, so that a run of reads needs one check.
class ByteCursor {
public:
  explicit ByteCursor(llvm::StringRef bytes) : bytes(bytes) {}

  llvm::StringRef take(std::uint64_t size) {
    if (size > bytes.size()) {
      fail();
      return {};
    }
    llvm::StringRef taken = bytes.take_front(size);
    bytes = bytes.drop_front(size);
    return taken;
  }

  /// A little-endian number of at most eight bytes.
  std::uint64_t fixed(unsigned size) {
    std::uint64_t value = 0;
    unsigned shift = 0;
    for (std::uint64_t byte : take(size).bytes()) {
      value |= byte << shift;
      shift += 8;
    }
    return value;
  }

  std::uint64_t varint() {
    unsigned size = 0;
    const char *error = nullptr;
    std::uint64_t value = 0;
    // Ten bytes hold 64 bits.
    if (llvm::StringRef most = bytes.take_front(10); !most.empty())
      value = llvm::decodeULEB128(most.bytes_begin(), &size, most.bytes_end(), &error);
    if (error || size == 0) {
      fail();
      return 0;
    }
    take(size);
    return value;
  }

  bool atEnd() const { return bytes.empty(); }
  bool failed() const { return hasFailed; }

private:
  void fail() {
    hasFailed = true;
    bytes = {};
  }

  llvm::StringRef bytes;
  bool hasFailed = false;
};

} // namespace tftidy
