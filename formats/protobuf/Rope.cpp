#include "formats/protobuf/Rope.h"

#include "formats/protobuf/Wire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"

namespace tftidy {
namespace {

/// What comes before the payload of a field.
class FieldHeader {
public:
  FieldHeader(std::uint32_t number, std::uint64_t payloadSize)
      : size(llvm::encodeULEB128((number << 3) | static_cast<unsigned>(WireType::Bytes), bytes)) {
    size += llvm::encodeULEB128(payloadSize, bytes + size);
  }

  llvm::StringRef str() const { return llvm::toStringRef({bytes, size}); }

private:
  std::uint8_t bytes[16];
  std::size_t size;
};

} // namespace

void Rope::append(llvm::StringRef bytes) {
  total += bytes.size();
  if (!pieces.empty() && !pieces.back().empty() && pieces.back().end() == bytes.begin())
    pieces.back() = {pieces.back().data(), pieces.back().size() + bytes.size()};
  else if (!bytes.empty())
    pieces.push_back(bytes);
}

void Rope::refer(llvm::StringRef bytes) {
  // A short copy joins the copies around it, which costs less than a piece of its own.
  constexpr std::size_t longestCopy = 256;
  bytes.size() <= longestCopy ? copy(bytes) : append(bytes);
}

void Rope::copy(llvm::StringRef bytes) { append(keep(bytes)); }

void Rope::referField(std::uint32_t number, llvm::StringRef payload) {
  copy(FieldHeader(number, payload.size()).str());
  refer(payload);
}

void Rope::copyField(std::uint32_t number, llvm::StringRef payload) {
  copy(FieldHeader(number, payload.size()).str());
  copy(payload);
}

void Rope::nestField(std::uint32_t number, llvm::function_ref<void()> addPayload) {
  std::size_t header = pieces.size();
  std::uint64_t sizeBefore = total;
  pieces.emplace_back();
  addPayload();
  pieces[header] = keep(FieldHeader(number, total - sizeBefore).str());
  total += pieces[header].size();
}

void Rope::writeTo(llvm::raw_ostream &os) const {
  for (llvm::StringRef piece : pieces)
    os << piece;
}

std::string Rope::join() const { return llvm::join(pieces, ""); }

} // namespace tftidy
