#include "model/Weights.h"

#include "formats/ReadError.h"
#include "formats/checkpoint/V1Index.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/Support/Endian.h"

namespace tftidy::model {

/// A NaN is above infinity, once its sign is gone.
template <typename Bits>
static std::uint64_t countAbove(llvm::StringRef bytes, Bits infinity) {
  constexpr Bits magnitude = std::numeric_limits<Bits>::max() >> 1;
  std::uint64_t count = 0;
  for (std::size_t at = 0; at + sizeof(Bits) <= bytes.size(); at += sizeof(Bits))
    count += (llvm::support::endian::read<Bits>(bytes.data() + at, llvm::endianness::little) &
              magnitude) > infinity;
  return count;
}

static std::uint64_t nansIn(llvm::StringRef bytes, tensorflow::DataType dtype) {
  switch (dtype) {
  case tensorflow::DT_HALF:
    return countAbove<std::uint16_t>(bytes, 0x7C00);
  case tensorflow::DT_BFLOAT16:
    return countAbove<std::uint16_t>(bytes, 0x7F80);
  case tensorflow::DT_FLOAT:
  case tensorflow::DT_COMPLEX64:
    return countAbove<std::uint32_t>(bytes, 0x7F80'0000);
  case tensorflow::DT_DOUBLE:
  case tensorflow::DT_COMPLEX128:
    return countAbove<std::uint64_t>(bytes, 0x7FF0'0000'0000'0000);
  default:
    return 0;
  }
}

llvm::Expected<Weights> Weights::open(llvm::StringRef prefix, bool readsAll) {
  Weights weights;
  std::vector<std::string> shards = v1ShardsOf(prefix);
  if (llvm::Error error = shards.empty()
                              ? Checkpoint::open(prefix).moveInto(weights.bundle)
                              : readV1Index(shards, readsAll).moveInto(weights.v1Tensors))
    return error;
  return weights;
}

const Checkpoint::Entry *Weights::find(llvm::StringRef key) const {
  auto found = tensors().find(std::string_view(key));
  return found == tensors().end() ? nullptr : &found->second;
}

llvm::Error Weights::checkStored(llvm::StringRef key) {
  return bundle ? bundle->checkStored(key) : llvm::Error::success();
}

llvm::Expected<std::uint64_t> Weights::countNans(llvm::StringRef key) {
  std::uint64_t count = 0;
  if (bundle)
    if (llvm::Error error = bundle->scan(
            key, [&](llvm::StringRef bytes) { count += nansIn(bytes, find(key)->dtype); }))
      return error;
  return count;
}

llvm::Expected<std::string> Weights::readString(llvm::StringRef key) {
  const Checkpoint::Entry *entry = find(key);
  if (!bundle || !entry || entry->dtype != tensorflow::DT_STRING || !entry->shape.empty())
    return readError("'" + key + "' is not one string");
  std::string text;
  if (llvm::Error error = bundle->scan(key, [&](llvm::StringRef piece) { text += piece; }))
    return error;
  return text;
}

} // namespace tftidy::model
