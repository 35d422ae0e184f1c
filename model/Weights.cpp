#include "model/Weights.h"

#include "formats/ReadError.h"
#include "formats/checkpoint/SortedTable.h"
#include "formats/checkpoint/V1Index.h"
#include "formats/proto/bundle.pb.h"
#include "tensor/TensorDecoder.h"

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
  const std::vector<std::string> &shards = weights.v1Shards = v1ShardsOf(prefix);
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
  if (!bundle) {
    llvm::Expected<Array> array = read(key, "");
    if (!array)
      return array.takeError();
    return nansIn(array->bytes, array->dtype);
  }
  std::uint64_t count = 0;
  if (llvm::Error error = bundle->scan(
          key, [&](llvm::StringRef bytes) { count += nansIn(bytes, find(key)->dtype); }))
    return error;
  return count;
}

static llvm::Expected<std::pair<ArraySlice, Array>>
decodeSlice(tensorflow::SavedTensorSlices::Slice &stored, const Checkpoint::Entry &whole) {
  std::vector<Extent> extents;
  for (const auto &extent : stored.slice().extent())
    extents.push_back({extent.start(), extent.has_length() ? extent.length() : Extent::wholeAxis});
  llvm::Expected<ArraySlice> slice = ArraySlice::make(whole.shape, extents);
  if (!slice)
    return slice.takeError();
  tensorflow::TensorProto &data = *stored.mutable_data();
  data.set_dtype(whole.dtype);
  // A constant's short list is padded, but a checkpoint must list every element.
  std::int64_t count = slice->overlap(*slice);
  if (listedElementCount(data) != count)
    return readError("the elements of '" + stored.name() + "' do not fill its shape");
  Array array{whole.dtype, slice->shape(),
              std::string(count * storedElementBytes(whole.dtype), '\0')};
  array.strings.resize(whole.dtype == tensorflow::DT_STRING ? count : 0);
  if (llvm::Error error = whole.dtype == tensorflow::DT_STRING
                              ? decodeStrings(data, array.strings)
                              : decodeNumbers(data, {array.bytes.data(), array.bytes.size()}))
    return error;
  return std::pair(std::move(*slice), std::move(array));
}

llvm::Error Weights::readV1Slices() {
  v1Slices.emplace();
  auto add = [&](llvm::StringRef, llvm::StringRef value) -> llvm::Error {
    tensorflow::SavedTensorSlices entry;
    if (value.size() > INT32_MAX ||
        !entry.ParseFromArray(value.data(), static_cast<int>(value.size())))
      return readError("an entry is malformed");
    const Checkpoint::Entry *whole = entry.has_data() ? find(entry.data().name()) : nullptr;
    return whole ? decodeSlice(*entry.mutable_data(), *whole)
                       .moveInto((*v1Slices)[entry.data().name()].emplace_back())
                 : llvm::Error::success();
  };
  for (const std::string &path : v1Shards) {
    auto file =
        llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (llvm::Error error = file ? readSortedTable((*file)->getBuffer(), add)
                                 : llvm::errorCodeToError(file.getError())) {
      v1Slices.reset();
      return readError(path + ": " + llvm::toString(std::move(error)));
    }
  }
  return llvm::Error::success();
}

llvm::Expected<Array> Weights::read(llvm::StringRef key, llvm::StringRef slice) {
  if (bundle)
    return bundle->read(key, slice);
  if (llvm::Error error = v1Slices ? llvm::Error::success() : readV1Slices())
    return error;
  const Checkpoint::Entry *entry = find(key);
  if (!entry)
    return readError(v1Shards.front() + ": the checkpoint has no tensor '" + key + "'");
  llvm::Expected<ArraySlice> wanted =
      slice.empty() ? ArraySlice::whole(entry->shape) : ArraySlice::parse(slice);
  if (!wanted)
    return wanted.takeError();
  if (wanted->fullShape != entry->shape)
    return readError("'" + key + "' has another shape than the slice '" + slice + "'");
  std::vector<ArrayPiece> pieces;
  for (const auto &[part, array] : (*v1Slices)[key.str()])
    pieces.push_back({part, array.bytes, array.strings});
  return assemble(entry->dtype, *wanted, pieces);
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
