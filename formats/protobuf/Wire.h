// Reads protobuf's binary form in place, one field at a time. Payloads are never touched, so
// stepping over a tensor in a mapped file costs nothing. Protobuf's own coded stream is not used
// here because it is costly to set up for each small message, and stops at 2 GB.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"

#include <cstdint>
#include <optional>

namespace tftidy {

/// Groups (3 and 4) are left out: no TensorFlow message has ever used them.
enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Bytes = 2, Fixed32 = 5 };

struct WireField {
  std::uint32_t number = 0;
  WireType type = WireType::Varint;
  std::uint64_t value = 0; ///< The bits of a varint or of a fixed-width field.
  llvm::StringRef payload; ///< The content of a `Bytes` field: a string, message or packed list.
  llvm::StringRef encoded; ///< The whole field, tag included.

  bool isBytes(std::uint32_t wanted) const { return number == wanted && type == WireType::Bytes; }
  bool isVarint(std::uint32_t wanted) const { return number == wanted && type == WireType::Varint; }
};

enum class WireFault : std::uint8_t {
  None,
  Truncated, ///< A field runs past the end of the data.
  Malformed, ///< The bytes are not a field.
};

/// \code
///   WireReader reader(bytes);
///   while (std::optional<WireField> field = reader.next())
///     use(*field);
///   if (reader.failed())
///     ...
/// \endcode
class WireReader {
public:
  explicit WireReader(llvm::StringRef message) : cursor(message.begin()), end(message.end()) {}

  /// The next field, or nothing at the end of the data or at a fault.
  std::optional<WireField> next() {
    if (cursor == end || failed())
      return std::nullopt;
    prefetch();
    const char *begin = cursor;
    WireField field;
    if (!readTag(field) || !readValue(field)) {
      cursor = begin;
      return std::nullopt;
    }
    field.encoded = llvm::StringRef(begin, cursor - begin);
    return field;
  }

  bool failed() const { return status != WireFault::None; }
  WireFault fault() const { return status; }

  /// What has not been read. After a fault it starts with the faulty field.
  llvm::StringRef rest() const { return llvm::StringRef(cursor, end - cursor); }

private:
  /// Each field's place depends on the one before, so the processor cannot look ahead by itself.
  void prefetch() const {
    constexpr std::size_t distance = 2048;
    constexpr std::size_t span = 256;
    constexpr std::size_t cacheLine = 64;
    if (rest().size() > distance + span)
      for (std::size_t offset = distance; offset < distance + span; offset += cacheLine)
        __builtin_prefetch(cursor + offset);
  }

  bool fail(WireFault fault) {
    status = fault;
    return false;
  }

  bool readVarint(std::uint64_t &value) {
    value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      if (cursor == end)
        return fail(WireFault::Truncated);
      auto byte = static_cast<std::uint8_t>(*cursor++);
      value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80)
        return true;
    }
    return fail(WireFault::Malformed);
  }

  bool readTag(WireField &field) {
    std::uint64_t tag = 0;
    if (!readVarint(tag))
      return false;
    if (tag < 8 || tag > UINT32_MAX)
      return fail(WireFault::Malformed);
    field.number = static_cast<std::uint32_t>(tag >> 3);
    field.type = static_cast<WireType>(tag & 7);
    return true;
  }

  bool take(std::uint64_t size, llvm::StringRef &bytes) {
    if (size > rest().size())
      return fail(WireFault::Truncated);
    bytes = llvm::StringRef(cursor, size);
    cursor += size;
    return true;
  }

  template <typename Bits>
  bool readFixed(std::uint64_t &value) {
    llvm::StringRef bytes;
    if (!take(sizeof(Bits), bytes))
      return false;
    value = llvm::support::endian::read<Bits>(bytes.begin(), llvm::endianness::little);
    return true;
  }

  bool readValue(WireField &field) {
    switch (field.type) {
    case WireType::Varint:
      return readVarint(field.value);
    case WireType::Fixed64:
      return readFixed<std::uint64_t>(field.value);
    case WireType::Fixed32:
      return readFixed<std::uint32_t>(field.value);
    case WireType::Bytes: {
      std::uint64_t size = 0;
      return readVarint(size) && take(size, field.payload);
    }
    }
    return fail(WireFault::Malformed);
  }

  const char *cursor;
  const char *end;
  WireFault status = WireFault::None;
};

} // namespace tftidy
