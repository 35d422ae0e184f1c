#include "formats/checkpoint/SortedTable.h"

#include "formats/ReadError.h"
#include "formats/checkpoint/ByteCursor.h"
#include "formats/checkpoint/Crc32c.h"

#include "llvm/Support/FormatVariadic.h"

namespace tftidy {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral magic = "\x57\xFB\x80\x8B\x24\x75\x47\xDB";
constexpr std::size_t footerBytes = 48;

/// A key is stored without the start that it shares with the key before, but TensorFlow stores
/// every 16th whole. Keys that outgrow their block by more than this were made to fill memory.
constexpr std::size_t maxKeyGrowth = 32;

enum class Compression : std::uint8_t { None = 0, Snappy = 1 };

struct BlockPlace {
  std::uint64_t offset;
  std::uint64_t size;

  static BlockPlace take(ByteCursor &cursor) { return {cursor.varint(), cursor.varint()}; }
};

llvm::Error badBlock(BlockPlace place, StringRef fault) {
  return readError(llvm::formatv("the block at byte {0} {1}", place.offset, fault));
}

llvm::Expected<std::string> loadBlock(StringRef content, BlockPlace place) {
  ByteCursor cursor(content);
  cursor.take(place.offset);
  StringRef block = cursor.take(place.size);
  StringRef compression = cursor.take(1);
  std::uint64_t checksum = cursor.fixed(4);
  if (cursor.failed())
    return badBlock(place, "runs past the end of the file");
  if (checksum != maskedCrc(crc32c(compression, crc32c(block))))
    return badBlock(place, "does not match its checksum");
  switch (static_cast<Compression>(compression.front())) {
  case Compression::None:
    return block.str();
  case Compression::Snappy:
    if (std::optional<std::string> plain = uncompressSnappy(block))
      return std::move(*plain);
  }
  return badBlock(place, "cannot be decompressed");
}

llvm::Error readBlock(StringRef content, BlockPlace place, TableVisitor visit) {
  llvm::Expected<std::string> loaded = loadBlock(content, place);
  if (!loaded)
    return loaded.takeError();

  // The block ends with the offsets of its whole keys and their number. Only a search needs them.
  StringRef block = *loaded;
  std::uint64_t trailerBytes = 4 * (ByteCursor(block.take_back(4)).fixed(4) + 1);
  if (trailerBytes > block.size())
    return badBlock(place, "is malformed");

  std::string key;
  std::size_t keyBytes = 0;
  for (ByteCursor cursor(block.drop_back(trailerBytes)); !cursor.atEnd();) {
    std::uint64_t shared = cursor.varint();
    std::uint64_t restSize = cursor.varint();
    std::uint64_t valueSize = cursor.varint();
    StringRef rest = cursor.take(restSize);
    StringRef value = cursor.take(valueSize);
    if (cursor.failed() || shared > key.size())
      return badBlock(place, "is malformed");
    key.replace(shared, std::string::npos, rest);
    keyBytes += key.size();
    if (keyBytes > maxKeyGrowth * block.size())
      return badBlock(place, "has keys that are far larger than it is");
    if (llvm::Error error = visit(key, value))
      return error;
  }
  return llvm::Error::success();
}

} // namespace

bool isSortedTable(StringRef content) {
  return content.size() >= footerBytes && content.ends_with(magic);
}

llvm::Error readSortedTable(StringRef content, TableVisitor visit) {
  if (!isSortedTable(content))
    return readError("the file is cut short, or is not the index of a checkpoint");
  ByteCursor footer(content.take_back(footerBytes));
  BlockPlace metadata = BlockPlace::take(footer);
  BlockPlace directory = BlockPlace::take(footer);
  if (footer.failed())
    return readError("the footer is malformed");
  if (llvm::Error error = loadBlock(content, metadata).takeError())
    return error;

  std::uint64_t unread = 0;
  return readBlock(content, directory, [&](StringRef, StringRef value) -> llvm::Error {
    ByteCursor cursor(value);
    BlockPlace place = BlockPlace::take(cursor);
    if (cursor.failed() || place.offset < unread)
      return badBlock(directory, "is malformed");
    unread = place.offset + place.size;
    return readBlock(content, place, visit);
  });
}

std::optional<std::string> uncompressSnappy(StringRef packed) {
  ByteCursor cursor(packed);
  std::uint64_t size = cursor.varint();
  std::string plain;
  while (!cursor.atEnd()) {
    std::uint64_t tag = cursor.fixed(1);
    std::uint64_t kind = tag & 3;
    std::uint64_t upper = tag >> 2;
    if (kind == 0) {
      plain += cursor.take((upper < 60 ? upper : cursor.fixed(upper - 59)) + 1);
      continue;
    }
    std::uint64_t length = kind == 1 ? (upper & 7) + 4 : upper + 1;
    std::uint64_t distance =
        kind == 1 ? ((upper >> 3) << 8) | cursor.fixed(1) : cursor.fixed(kind == 2 ? 2 : 4);
    if (distance == 0 || distance > plain.size())
      return std::nullopt;
    // A copy may reach into its own output.
    for (; length > 0; --length)
      plain.push_back(plain[plain.size() - distance]);
  }
  if (cursor.failed() || plain.size() != size)
    return std::nullopt;
  return plain;
}

} // namespace tftidy
