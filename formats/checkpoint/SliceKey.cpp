// The parts of a key are encoded so that its bytes sort as the parts do.

#include "formats/checkpoint/SliceKey.h"

#include "llvm/ADT/APInt.h"

#include <bit>

namespace tftidy {

static void appendBigEndian(std::string &key, const llvm::APInt &bits) {
  for (unsigned end = bits.getBitWidth(); end > 0; end -= 8)
    key += static_cast<char>(bits.extractBitsAsZExtValue(8, end - 8));
}

/// The number of bytes, then the bytes.
static void appendUnsigned(std::string &key, std::uint64_t value) {
  unsigned bytes = (std::bit_width(value) + 7) / 8;
  key += static_cast<char>(bytes);
  appendBigEndian(key, llvm::APInt(8 * bytes, value));
}

/// Two's complement, with one leading bit flipped for each byte.
static void appendSigned(std::string &key, std::int64_t value) {
  unsigned bytes = std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)) / 7 + 1;
  llvm::APInt bits(8 * bytes, value, /*isSigned=*/true);
  appendBigEndian(key, bits ^ llvm::APInt::getHighBitsSet(8 * bytes, bytes));
}

static void appendString(std::string &key, llvm::StringRef text) {
  for (char c : text) {
    key += c;
    if (c == '\0' || c == '\xFF')
      key += static_cast<char>(~c);
  }
  key += {'\0', '\1'};
}

std::string sliceKey(llvm::StringRef name, llvm::ArrayRef<Extent> extents) {
  std::string key;
  appendUnsigned(key, 0);
  appendString(key, name);
  appendUnsigned(key, extents.size());
  for (Extent extent : extents) {
    appendSigned(key, extent.start);
    appendSigned(key, extent.length);
  }
  return key;
}

} // namespace tftidy
