#include "formats/bundle/Crc32c.h"

#include "llvm/Support/Endian.h"

#include <array>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tftidy {
namespace {

constexpr std::array<std::uint32_t, 256> remainders = [] {
  constexpr std::uint32_t polynomial = 0x82F63B78;
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit)
      table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? polynomial : 0);
  }
  return table;
}();

#ifdef __x86_64__
bool hasCrcInstruction() {
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid(1, &unused, &unused, &features, &unused) && (features & bit_SSE4_2);
}

[[gnu::target("crc32")]] std::uint32_t hardwareCrc32c(llvm::StringRef data, std::uint32_t before) {
  std::uint64_t crc = ~before;
  for (; data.size() >= 8; data = data.drop_front(8))
    crc = __builtin_ia32_crc32di(crc, llvm::support::endian::read64le(data.begin()));
  return portableCrc32c(data, ~static_cast<std::uint32_t>(crc));
}
#endif

} // namespace

std::uint32_t portableCrc32c(llvm::StringRef data, std::uint32_t before) {
  std::uint32_t crc = ~before;
  for (std::uint8_t byte : data.bytes())
    crc = remainders[(crc ^ byte) & 0xFF] ^ (crc >> 8);
  return ~crc;
}

std::uint32_t crc32c(llvm::StringRef data, std::uint32_t before) {
#ifdef __x86_64__
  static const bool useHardware = hasCrcInstruction();
  if (useHardware)
    return hardwareCrc32c(data, before);
#endif
  return portableCrc32c(data, before);
}

} // namespace tftidy
