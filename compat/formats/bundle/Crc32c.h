#pragma once

#include "formats/checkpoint/Crc32c.h"

namespace tftidy {

inline std::uint32_t portableCrc32c(llvm::StringRef data, std::uint32_t before = 0) {
  return crc32c(data, before);
}

} // namespace tftidy
