#include "formats/checkpoint/Checkpoint.h"

#include "formats/ReadError.h"
#include "formats/checkpoint/ByteCursor.h"
#include "formats/checkpoint/Crc32c.h"
#include "formats/checkpoint/SliceKey.h"
#include "formats/checkpoint/SortedTable.h"
#include "formats/detect/ForeignFile.h"
#include "formats/proto/bundle.pb.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace tftidy {
namespace {

using llvm::StringRef;
using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

/// The version of the format that this reader knows.
constexpr int readerVersion = 1;

llvm::ErrorOr<Buffer> mapRegularFile(const std::string &path) {
  namespace fs = llvm::sys::fs;
  fs::file_status status;
  if (std::error_code failure = fs::status(path, status))
    return failure;
  // A pipe or a device might never end.
  if (!fs::is_regular_file(status))
    return std::make_error_code(fs::is_directory(status) ? std::errc::is_a_directory
                                                         : std::errc::invalid_seek);
  return llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
}

llvm::Error within(const llvm::Twine &place, llvm::Error error) {
  return llvm::handleErrors(std::move(error), [&](std::unique_ptr<ReadError> inner) {
    inner->cause = (place + ": " + inner->cause).str();
    return llvm::Error(std::move(inner));
  });
}

/// Explains why `prefix` has no index, by looking for what it may be instead.
llvm::Error noIndex(const std::string &prefix, std::error_code cause,
                    const Checkpoint::FileOpener &openFile) {
  StringRef stem = prefix;
  stem = stem.take_front(stem.rfind(".data-"));
  if (!stem.consume_back(".index"))
    stem.consume_back(".meta");
  if (stem != prefix && openFile((stem + ".index").str()))
    return readError(prefix + ": this is one file of a checkpoint; name their prefix, " + stem);
  for (const std::string &path : {prefix, prefix + "-00000-of-00001"})
    if (llvm::ErrorOr<Buffer> file = openFile(path); file && isSortedTable((*file)->getBuffer()))
      return readError(path + ": this is a V1 checkpoint, which has no index; `run` and `verify` "
                              "restore it by this path, or by the pattern of its shards");
  if (openFile(prefix).getError() == std::errc::is_a_directory)
    return readError(prefix + ": this is a folder; name the prefix of a checkpoint in it, which is "
                              "the path of its '.index' file without that ending");
  return readError(prefix + ".index: cannot read the checkpoint: " + cause.message());
}

llvm::Error damaged() { return readError("its bytes do not match their checksum"); }

llvm::Error tooShort(StringRef content, std::uint64_t needed) {
  return readError(
      llvm::formatv("the file has {0} bytes, but the index needs {1}", content.size(), needed));
}

llvm::Error checkSize(const Checkpoint::Entry &entry) {
  std::uint64_t width = storedElementBytes(entry.dtype);
  std::uint64_t needed = width * checkedElementCount(entry.shape).value_or(0);
  if (width == 0 || needed == entry.size)
    return llvm::Error::success();
  return readError(
      llvm::formatv("its shape needs {0} bytes, but the index gives it {1}", needed, entry.size));
}

/// Strings are stored as all of their lengths, a checksum of those, and all of their bytes.
llvm::Error decodeStrings(StringRef stored, std::uint64_t count, std::uint32_t checksum,
                          std::vector<std::string> &strings) {
  if (count > stored.size())
    return readError(llvm::formatv("{0} bytes cannot hold {1} strings", stored.size(), count));
  ByteCursor cursor(stored);
  std::vector<std::uint64_t> lengths(count);
  std::uint32_t crc = 0;
  for (std::uint64_t &length : lengths) {
    length = cursor.varint();
    char word[8];
    llvm::support::endian::write64le(word, length);
    crc = crc32c(StringRef(word, length > UINT32_MAX ? 8 : 4), crc);
  }
  StringRef lengthChecksum = cursor.take(4);
  if (ByteCursor(lengthChecksum).fixed(4) != maskedCrc(crc))
    return damaged();
  crc = crc32c(lengthChecksum, crc);
  strings.reserve(count);
  for (std::uint64_t length : lengths)
    crc = crc32c(strings.emplace_back(cursor.take(length)), crc);
  if (cursor.failed() || !cursor.atEnd() || maskedCrc(crc) != checksum)
    return damaged();
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Checkpoint> Checkpoint::open(StringRef prefix) {
  return open(prefix, mapRegularFile);
}

llvm::Expected<Checkpoint> Checkpoint::open(StringRef prefix, FileOpener openFile) {
  Checkpoint checkpoint(prefix, std::move(openFile));
  std::string path = checkpoint.prefix + ".index";
  llvm::ErrorOr<Buffer> index = checkpoint.openFile(path);
  if (!index)
    return noIndex(checkpoint.prefix, index.getError(), checkpoint.openFile);
  if (llvm::Error error = refusePointer((*index)->getBuffer(), "the index"))
    return within(path, std::move(error));
  auto add = [&](StringRef key, StringRef value) {
    return key.empty() ? checkpoint.addHeader(value) : checkpoint.addEntry(key, value);
  };
  if (llvm::Error error = readSortedTable((*index)->getBuffer(), add))
    return within(path, std::move(error));
  if (checkpoint.shardCount == 0)
    return readError(path + ": the index has no header");
  return checkpoint;
}

llvm::Error Checkpoint::addHeader(StringRef encoded) {
  tensorflow::BundleHeaderProto header;
  if (!header.ParseFromArray(encoded.begin(), encoded.size()) || header.num_shards() <= 0)
    return readError("the header is malformed");
  if (header.endianness() != tensorflow::BundleHeaderProto::LITTLE)
    return notAModel("the checkpoint is big-endian, which is not read");
  if (header.version().min_consumer() > readerVersion ||
      llvm::is_contained(header.version().bad_consumers(), readerVersion))
    return readError(
        llvm::formatv("the checkpoint has version {0} of the format, which is not read",
                      header.version().producer()));
  shardCount = header.num_shards();
  return llvm::Error::success();
}

llvm::Error Checkpoint::addEntry(StringRef key, StringRef encoded) {
  auto bad = [&](StringRef fault) {
    return readError(
        (isSliceKey(key) ? "the entry of a slice " : "the entry of '" + key.str() + "' ") + fault);
  };
  tensorflow::BundleEntryProto proto;
  if (!proto.ParseFromArray(encoded.begin(), encoded.size()))
    return bad("is malformed");
  Entry entry{.dtype = proto.dtype(),
              .shard = static_cast<std::uint32_t>(proto.shard_id()),
              .offset = static_cast<std::uint64_t>(proto.offset()),
              .size = static_cast<std::uint64_t>(proto.size()),
              .checksum = proto.crc32c()};
  for (const auto &dim : proto.shape().dim())
    entry.shape.push_back(dim.size());
  if (proto.shape().unknown_rank() || !checkedElementCount(entry.shape))
    return bad("has a shape that no tensor can have");
  if (entry.shard >= shardCount)
    return bad("names a shard that the header does not count");
  for (const auto &slice : proto.slices()) {
    std::vector<Extent> &extents = entry.slices.emplace_back();
    for (const auto &extent : slice.extent())
      extents.push_back(
          {extent.start(), extent.has_length() ? extent.length() : Extent::wholeAxis});
  }

  Shard &shard = shards[entry.shard];
  shard.claimedBytes = llvm::SaturatingAdd(shard.claimedBytes, entry.size);
  shard.end = std::max(shard.end, llvm::SaturatingAdd(entry.offset, entry.size));
  if (!(isSliceKey(key) ? sliceEntries : entries).emplace(key, std::move(entry)).second)
    return bad("comes twice");
  return llvm::Error::success();
}

std::vector<std::string> Checkpoint::files() const {
  std::vector<std::string> paths = {prefix + ".index"};
  for (std::uint32_t shard : llvm::make_first_range(shards))
    paths.push_back(shardPath(shard));
  return paths;
}

const Checkpoint::Entry *Checkpoint::find(StringRef key) const {
  auto found = entries.find(std::string_view(key));
  return found == entries.end() ? nullptr : &found->second;
}

llvm::Expected<Array> Checkpoint::read(StringRef key, StringRef sliceSpec) {
  const Entry *entry = find(key);
  if (!entry)
    return readError(prefix + ": the checkpoint has no tensor '" + key + "'");
  llvm::Expected<Array> array = readSlice(key, *entry, sliceSpec);
  if (!array)
    return cannotRead(key, array.takeError());
  return array;
}

llvm::Expected<std::optional<StringRef>> Checkpoint::view(StringRef key) {
  const Entry *entry = find(key);
  if (!entry || !entry->slices.empty() || storedElementBytes(entry->dtype) == 0)
    return std::nullopt;
  std::vector<std::string> noStrings;
  llvm::Expected<ArrayPiece> piece = load(*entry, ArraySlice::whole(entry->shape), noStrings);
  if (!piece)
    return cannotRead(key, piece.takeError());
  return piece->bytes;
}

llvm::Expected<std::vector<const Checkpoint::Entry *>> Checkpoint::piecesOf(StringRef key) const {
  const Entry *entry = find(key);
  if (!entry)
    return readError("the checkpoint has no such tensor");
  if (entry->slices.empty())
    return std::vector{entry};
  std::vector<const Entry *> pieces;
  for (const std::vector<Extent> &extents : entry->slices) {
    auto found = sliceEntries.find(sliceKey(key, extents));
    if (found == sliceEntries.end())
      return readError("the index has no entry for one of its slices");
    pieces.push_back(&found->second);
  }
  return pieces;
}

llvm::Error Checkpoint::checkStored(StringRef key) {
  llvm::Expected<std::vector<const Entry *>> pieces = piecesOf(key);
  if (!pieces)
    return cannotRead(key, pieces.takeError());
  for (const Entry *piece : *pieces) {
    if (llvm::Error error = storedBytes(*piece).takeError())
      return within(shardPath(piece->shard), std::move(error));
    if (llvm::Error error = checkSize(*piece))
      return cannotRead(key, std::move(error));
  }
  return llvm::Error::success();
}

llvm::Error Checkpoint::scan(StringRef key, llvm::function_ref<void(StringRef)> visit) {
  llvm::Expected<std::vector<const Entry *>> pieces = piecesOf(key);
  if (!pieces)
    return cannotRead(key, pieces.takeError());
  for (const Entry *entry : *pieces) {
    if (entry->dtype != tensorflow::DT_STRING && storedElementBytes(entry->dtype) == 0)
      continue;
    std::vector<std::string> strings;
    llvm::Expected<ArrayPiece> piece = decode(*entry, ArraySlice::whole(entry->shape), strings);
    if (!piece)
      return cannotRead(key, piece.takeError());
    visit(piece->bytes);
    llvm::for_each(strings, visit);
  }
  return llvm::Error::success();
}

llvm::Error Checkpoint::cannotRead(StringRef key, llvm::Error cause) const {
  return within(prefix + ": cannot read '" + key + "'", std::move(cause));
}

llvm::Expected<Array> Checkpoint::readSlice(StringRef key, const Entry &entry, StringRef spec) {
  if (entry.dtype != tensorflow::DT_STRING && storedElementBytes(entry.dtype) == 0)
    return readError("it has the type " + storedTypeName(entry.dtype) + ", which is not read");
  ArraySlice whole = ArraySlice::whole(entry.shape);
  llvm::Expected<ArraySlice> wanted = spec.empty() ? whole : ArraySlice::parse(spec);
  if (!wanted)
    return wanted.takeError();
  if (wanted->fullShape != entry.shape)
    return readError(llvm::formatv("it has the shape [{0}], not that of the slice '{1}'",
                                   llvm::make_range(entry.shape.begin(), entry.shape.end()), spec));

  std::vector<ArrayPiece> pieces;
  std::deque<std::vector<std::string>> strings;
  if (entry.slices.empty())
    if (llvm::Error error =
            load(entry, whole, strings.emplace_back()).moveInto(pieces.emplace_back()))
      return error;
  llvm::DenseSet<const Entry *> seen;
  for (const std::vector<Extent> &extents : entry.slices) {
    llvm::Expected<ArraySlice> slice = ArraySlice::make(entry.shape, extents);
    if (!slice)
      return slice.takeError();
    if (wanted->overlap(*slice) == 0)
      continue;
    auto found = sliceEntries.find(sliceKey(key, extents));
    if (found == sliceEntries.end())
      return readError("the index has no entry for one of its slices");
    const Entry &stored = found->second;
    if (stored.dtype != entry.dtype || stored.shape != slice->shape() ||
        !seen.insert(&stored).second)
      return readError("the entries of its slices do not agree with its own");
    if (llvm::Error error =
            load(stored, *slice, strings.emplace_back()).moveInto(pieces.emplace_back()))
      return error;
  }
  return assemble(entry.dtype, *wanted, pieces);
}

llvm::Expected<ArrayPiece> Checkpoint::load(const Entry &entry, ArraySlice slice,
                                            std::vector<std::string> &strings) {
  llvm::Expected<ArrayPiece> piece = decode(entry, std::move(slice), strings);
  // Entries that shared their bytes could make a small file fill memory, so all of them must fit.
  if (const Shard &shard = shards[entry.shard];
      piece && shard.claimedBytes > shard.content->getBufferSize())
    return within(shardPath(entry.shard), tooShort(shard.content->getBuffer(), shard.claimedBytes));
  return piece;
}

llvm::Expected<ArrayPiece> Checkpoint::decode(const Entry &entry, ArraySlice slice,
                                              std::vector<std::string> &strings) {
  llvm::Expected<StringRef> stored = storedBytes(entry);
  if (!stored)
    return within(shardPath(entry.shard), stored.takeError());
  std::uint64_t count = slice.overlap(slice);
  if (entry.dtype == tensorflow::DT_STRING) {
    if (llvm::Error error = decodeStrings(*stored, count, entry.checksum, strings))
      return within(shardPath(entry.shard), std::move(error));
    return ArrayPiece{std::move(slice), {}, strings};
  }
  if (llvm::Error error = checkSize(entry))
    return error;
  if (maskedCrc(crc32c(*stored)) != entry.checksum)
    return within(shardPath(entry.shard), damaged());
  return ArrayPiece{std::move(slice), *stored};
}

llvm::Expected<StringRef> Checkpoint::storedBytes(const Entry &entry) {
  Shard &shard = shards[entry.shard];
  if (!shard.content) {
    llvm::ErrorOr<Buffer> file = openFile(shardPath(entry.shard));
    if (!file)
      return readError(file.getError().message());
    // A pointer is short, and the start of a long file is not to be paged in for nothing.
    if (constexpr std::size_t longestPointer = 1024; (*file)->getBufferSize() <= longestPointer)
      if (llvm::Error error = refusePointer((*file)->getBuffer(), "the weights"))
        return error;
    shard.content = std::move(*file);
  }
  StringRef content = shard.content->getBuffer();
  if (llvm::SaturatingAdd(entry.offset, entry.size) > content.size())
    return tooShort(content, shard.end);
  return content.substr(entry.offset, entry.size);
}

std::string Checkpoint::shardPath(std::uint32_t shard) const {
  return llvm::formatv("{0}.data-{1:D5}-of-{2:D5}", prefix, shard, shardCount);
}

} // namespace tftidy
