// The readers of files that hold tensors.

#include "formats/checkpoint/Checkpoint.h"
#include "formats/npy/Npy.h"
#include "fuzz/Table.h"
#include "fuzz/Targets.h"

namespace tftidy::fuzz {
namespace {

using llvm::StringRef;

void checkSize(const Array &array) {
  std::size_t count = *checkedElementCount(array.shape);
  std::size_t width = storedElementBytes(array.dtype);
  require(width == 0 ? array.strings.size() == count : array.bytes.size() == count * width,
          "an array has more or fewer elements than its shape");
}

/// The last element along each axis, as `ArraySlice::parse` takes it.
std::string lastCorner(llvm::ArrayRef<std::int64_t> shape) {
  std::string sizes;
  std::vector<std::string> ranges;
  for (std::int64_t size : shape) {
    sizes += std::to_string(size) + " ";
    ranges.push_back(std::to_string(size - 1) + ",1");
  }
  return sizes + llvm::join(ranges, ":");
}

bool readAll(StringRef index, llvm::ArrayRef<StringRef> shards) {
  auto openFile = [&](StringRef path) -> llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> {
    if (path == "c.index")
      return llvm::MemoryBuffer::getMemBufferCopy(index);
    std::size_t shard = 0;
    if (path.consume_front("c.data-") && !path.consumeInteger(10, shard) && shard < shards.size())
      return llvm::MemoryBuffer::getMemBufferCopy(shards[shard]);
    return std::make_error_code(std::errc::no_such_file_or_directory);
  };
  std::optional<Checkpoint> opened = unlessRefused(Checkpoint::open("c", openFile));
  if (!opened)
    return false;
  for (const auto &[key, entry] : opened->tensors()) {
    std::optional<Array> whole = unlessRefused(opened->read(key));
    std::optional<Array> corner = unlessRefused(opened->read(key, lastCorner(entry.shape)));
    std::optional<StringRef> view = unlessRefused(opened->view(key)).value_or(std::nullopt);
    if (corner)
      checkSize(*corner);
    if (!whole)
      continue;
    checkSize(*whole);
    require(!view || *view == whole->bytes, "the view of a tensor differs from its copy");
    require(!corner || StringRef(whole->bytes).ends_with(corner->bytes),
            "a slice differs from that part of its tensor");
  }
  return true;
}

} // namespace

bool checkpoint(StringRef input) {
  auto parts = llvm::to_vector(llvm::split(input, "\n--\n"));
  llvm::ArrayRef<StringRef> shards = llvm::ArrayRef(parts).drop_front();
  // Where the first part is no plain block, it may be a compressed one, or a whole index.
  return readAll(tableAround(parts.front()), shards) ||
         readAll(tableAround(parts.front(), /*isCompressed=*/true), shards) ||
         readAll(parts.front(), shards);
}

bool npy(StringRef input) {
  std::optional<Array> array = unlessRefused(parseNpy(input));
  if (!array)
    return false;
  checkSize(*array);
  std::string file = written([&](llvm::raw_ostream &os) { llvm::cantFail(writeNpy(os, *array)); });
  require(unlessRefused(parseNpy(file)) == array, "an array changes when it is written and read");
  return true;
}

} // namespace tftidy::fuzz
