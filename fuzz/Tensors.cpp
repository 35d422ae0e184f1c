// The readers of files that hold tensors.

#include "backend/cpu/CpuDevice.h"
#include "backend/ops/host/V1Checkpoint.h"
#include "backend/ops/image/Codecs.h"
#include "formats/checkpoint/Checkpoint.h"
#include "formats/npy/Npy.h"
#include "fuzz/InputFile.h"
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

backend::DeviceContext &smallMachine() {
  static backend::DeviceContext machine(backend::makeCpuDevice(/*usesLibrary=*/false), nullptr,
                                        /*memoryLimit=*/16 << 20);
  return machine;
}

bool succeeds(llvm::function_ref<void()> read) {
  std::optional<backend::RunFailure> failure = backend::attempt(read);
  require(!failure || !failure->cause.empty(), "a refusal has no cause");
  return !failure;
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

bool v1Checkpoint(StringRef input) {
  InputFile file(tableAround(input));
  std::string path = file.path();
  bool hasIndex = unlessRefused(readV1Index(path, /*readsAll=*/true)).has_value();
  return succeeds([&] { backend::readV1Checkpoint(path, smallMachine()); }) && hasIndex;
}

bool image(StringRef input) {
  backend::DeviceContext &machine = smallMachine();
  // The length chooses the options, so that the files stay whole.
  int channels = std::array{0, 1, 3, 4}[input.size() % 4];
  backend::JpegReading jpeg{.channels = std::min(channels, 3),
                            .shrinking = 1 << (input.size() / 4 % 4)};
  auto dtype = input.size() / 4 % 2 == 0 ? backend::DType::U8 : backend::DType::U16;
  return succeeds([&] { backend::decodeJpeg(machine, input, jpeg); }) ||
         succeeds([&] { backend::decodePng(machine, input, channels, dtype); }) ||
         succeeds([&] { backend::decodeGif(machine, input); }) ||
         succeeds([&] { backend::decodeBmp(machine, input, 0); });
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
