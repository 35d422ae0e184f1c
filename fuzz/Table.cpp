#include "fuzz/Table.h"

#include "formats/checkpoint/Crc32c.h"

#include "llvm/Support/LEB128.h"

#include <array>

namespace tftidy::fuzz {

std::string varint(std::uint64_t value) {
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  llvm::encodeULEB128(value, os);
  return bytes;
}

std::string record(const std::string &key, const std::string &value, std::size_t shared) {
  return varint(shared) + varint(key.size()) + varint(value.size()) + key + value;
}

std::string tableAround(llvm::StringRef block, bool isCompressed, int listings) {
  std::string file;
  auto add = [&](std::string bytes, bool isPacked) {
    std::string place = varint(file.size()) + varint(bytes.size());
    bytes += static_cast<char>(isPacked);
    auto checksum = std::bit_cast<std::array<char, 4>>(maskedCrc(crc32c(bytes)));
    file += bytes.append(checksum.begin(), checksum.end());
    return place;
  };
  std::string listing = record("z", add(block.str(), isCompressed));
  std::string emptyBlock(4, '\0');
  std::string directory = emptyBlock;
  for (int count = 0; count < listings; ++count)
    directory.insert(0, listing);
  std::string footer = add(emptyBlock, false);
  footer += add(directory, false);
  footer.resize(40);
  return file + footer + "\x57\xFB\x80\x8B\x24\x75\x47\xDB";
}

} // namespace tftidy::fuzz
