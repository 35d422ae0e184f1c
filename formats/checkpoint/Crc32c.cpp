#include "formats/checkpoint/Crc32c.h"

#define CRCUTIL_USE_ASM 0 // The assembly is only in the shared library.
#include <crcutil/generic_crc.h>

namespace tftidy {

std::uint32_t crc32c(llvm::StringRef data, std::uint32_t before) {
  using Word = crcutil::uint64;
  constexpr Word castagnoli = 0x82F63B78;
  static const crcutil::GenericCrc<Word, Word, Word, /*kStride=*/4> crc(castagnoli, /*degree=*/32,
                                                                        /*canonical=*/true);
  return crc.CrcDefault(data.begin(), data.size(), before);
}

} // namespace tftidy
