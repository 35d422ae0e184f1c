#include "formats/checkpoint/V1Index.h"

#include "formats/ReadError.h"
#include "formats/checkpoint/SortedTable.h"
#include "formats/detect/ForeignFile.h"
#include "formats/proto/bundle.pb.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral anyShard = "-?????"
                                         "-of-";

/// The N of the first "PATH-00000-of-N" beside `path`, or "".
std::string shardCountBeside(llvm::StringRef path) {
  std::string first = llvm::sys::path::filename(path).str() + "-00000-of-";
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  std::error_code failure;
  for (fs::directory_iterator next(folder.empty() ? "." : folder, failure), end;
       !failure && next != end; next.increment(failure))
    if (llvm::StringRef name = llvm::sys::path::filename(next->path()); name.consume_front(first))
      return name.str();
  return "";
}

llvm::Error addContents(llvm::StringRef encoded, Checkpoint::Entries &entries) {
  tensorflow::SavedTensorSlices contents;
  if (!contents.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
    return readError("its table of contents is malformed");
  for (const auto &tensor : contents.meta().tensor()) {
    Checkpoint::Entry &entry = entries[tensor.name()] = {.dtype = tensor.type()};
    for (const auto &axis : tensor.shape().dim())
      entry.shape.push_back(axis.size());
  }
  return llvm::Error::success();
}

llvm::Error readShard(const std::string &path, bool readsAll, Checkpoint::Entries &entries) {
  if (!fs::is_regular_file(path))
    return readError("the file is missing");
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return readError(file.getError().message());
  if (llvm::Error error = refusePointer((*file)->getBuffer(), "the weights"))
    return error;
  // The table of contents has the empty key, so it comes first. An error ends the walk.
  bool isDone = false;
  llvm::Error error =
      readSortedTable((*file)->getBuffer(), [&](llvm::StringRef key, llvm::StringRef value) {
        if (key.empty())
          return addContents(value, entries);
        isDone = !readsAll;
        return isDone ? readError("") : llvm::Error::success();
      });
  if (!isDone)
    return error;
  llvm::consumeError(std::move(error));
  return llvm::Error::success();
}

} // namespace

std::vector<std::string> v1ShardsOf(llvm::StringRef path) {
  if (fs::exists(path + ".index"))
    return {};
  if (fs::is_regular_file(path))
    return {path.str()};
  auto [stem, stated] = path.rsplit(anyShard);
  std::string total = stated.empty() ? shardCountBeside(path) : stated.str();
  std::uint16_t count = 0;
  if (llvm::StringRef(total).getAsInteger(10, count))
    return {};
  std::vector<std::string> shards;
  shards.reserve(count);
  for (unsigned index = 0; index < count; ++index)
    shards.push_back(llvm::formatv("{0}-{1:D5}-of-{2}", stem, index, total));
  return shards;
}

llvm::Expected<Checkpoint::Entries> readV1Index(llvm::ArrayRef<std::string> shards, bool readsAll) {
  Checkpoint::Entries entries;
  for (const std::string &path : shards)
    if (llvm::Error error = readShard(path, readsAll, entries))
      return readError(path + ": " + llvm::toString(std::move(error)));
  return entries;
}

} // namespace tftidy
