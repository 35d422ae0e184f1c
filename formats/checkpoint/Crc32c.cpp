// CRC-32C by slicing-by-8. Debian and conda-forge have no static library for it in common.

#include "formats/checkpoint/Crc32c.h"

#include "llvm/Support/Endian.h"

#include <array>

namespace tftidy {

/// `tables[n][byte]` is the remainder of that byte followed by `n` zero bytes.
constexpr auto tables = [] {
  constexpr std::uint32_t castagnoli = 0x82F63B78;
  std::array<std::array<std::uint32_t, 256>, 8> remainders{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto &table : remainders) {
      for (int bit = 0; bit < 8; ++bit)
        crc = (crc >> 1) ^ ((crc & 1) * castagnoli);
      table[byte] = crc;
    }
  }
  return remainders;
}();

std::uint32_t crc32c(llvm::StringRef data, std::uint32_t before) {
  std::uint32_t crc = ~before;
  for (; data.size() >= 8; data = data.drop_front(8)) {
    std::uint64_t word = llvm::support::endian::read64le(data.begin()) ^ std::exchange(crc, 0);
    for (int byte = 0; byte < 8; ++byte)
      crc ^= tables[7 - byte][(word >> (8 * byte)) & 0xFF];
  }
  for (std::uint8_t byte : data.bytes())
    crc = (crc >> 8) ^ tables[0][(crc ^ byte) & 0xFF];
  return ~crc;
}

} // namespace tftidy
