#include "formats/checkpoint/CheckpointWriter.h"

#include "formats/checkpoint/Crc32c.h"
#include "formats/proto/bundle.pb.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

namespace tftidy {
namespace {

using Rows = std::map<std::string, std::string>;

std::string varint(std::uint64_t value) {
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  llvm::encodeULEB128(value, os);
  return bytes;
}

template <typename Word>
std::string littleEndian(Word value) {
  std::string bytes(sizeof(Word), '\0');
  llvm::support::endian::write(bytes.data(), value, llvm::endianness::little);
  return bytes;
}

/// Appends a block of a sorted table, and gives its handle. No key shares a prefix with another.
std::string addBlock(std::string &table, const Rows &rows) {
  std::string block;
  std::string restarts = rows.empty() ? littleEndian<std::uint32_t>(0) : "";
  for (const auto &[key, value] : rows) {
    restarts += littleEndian<std::uint32_t>(block.size());
    block.append(varint(0) + varint(key.size()) + varint(value.size())).append(key).append(value);
  }
  block += restarts + littleEndian<std::uint32_t>(restarts.size() / sizeof(std::uint32_t));
  std::string handle = varint(table.size()) + varint(block.size());
  block += '\0'; // It is not compressed.
  table += block + littleEndian(maskedCrc(crc32c(block)));
  return handle;
}

/// All the lengths, a checksum of those, and all the bytes.
std::string encodeStrings(llvm::ArrayRef<std::string> strings, std::uint32_t &crc) {
  std::string stored;
  for (const std::string &text : strings) {
    stored += varint(text.size());
    crc = crc32c(text.size() > UINT32_MAX ? littleEndian<std::uint64_t>(text.size())
                                          : littleEndian<std::uint32_t>(text.size()),
                 crc);
  }
  std::size_t lengthsEnd = stored.size();
  stored += littleEndian(maskedCrc(crc));
  for (const std::string &text : strings)
    stored += text;
  crc = crc32c(llvm::StringRef(stored).drop_front(lengthsEnd), crc);
  return stored;
}

} // namespace

void CheckpointWriter::add(llvm::StringRef key, const Array &tensor) {
  bool isText = tensor.dtype == tensorflow::DT_STRING;
  std::uint32_t crc = isText ? 0 : crc32c(tensor.bytes);
  std::string strings = isText ? encodeStrings(tensor.strings, crc) : "";
  const std::string &stored = isText ? strings : tensor.bytes;
  shard << stored;

  tensorflow::BundleEntryProto entry;
  entry.set_dtype(tensor.dtype);
  auto &shape = *entry.mutable_shape();
  for (std::int64_t size : tensor.shape)
    shape.add_dim()->set_size(size);
  entry.set_offset(static_cast<std::int64_t>(std::exchange(written, written + stored.size())));
  entry.set_size(std::ssize(stored));
  entry.set_crc32c(maskedCrc(crc));
  entries[key.str()] = entry.SerializeAsString();
}

std::string CheckpointWriter::index() const {
  tensorflow::BundleHeaderProto header;
  header.set_num_shards(1);
  header.mutable_version()->set_producer(1);
  Rows rows = entries;
  rows[""] = header.SerializeAsString();

  constexpr std::size_t handlesSize = 40;
  constexpr std::uint64_t magic = 0xDB47'7524'8B80'FB57;
  std::string table;
  std::string data = addBlock(table, rows);
  std::string footer = addBlock(table, {});
  footer += addBlock(table, {{rows.rbegin()->first, data}});
  footer.resize(handlesSize);
  return table + footer + littleEndian(magic);
}

} // namespace tftidy
