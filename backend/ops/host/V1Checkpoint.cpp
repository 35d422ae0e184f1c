#include "backend/ops/host/V1Checkpoint.h"

#include "backend/tensor/Arrays.h"
#include "formats/checkpoint/SortedTable.h"
#include "formats/proto/bundle.pb.h"
#include "tensor/TensorDecoder.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tftidy::backend {
namespace {

using tensorflow::SavedTensorSlices;

std::unique_ptr<llvm::MemoryBuffer> openTable(const std::string &path) {
  if (!llvm::sys::fs::is_regular_file(path))
    return nullptr;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file && isSortedTable((*file)->getBuffer()) ? std::move(*file) : nullptr;
}

SavedSlice decodeSlice(SavedTensorSlices::Slice &stored,
                       const SavedTensorSlices::Description &whole, const DeviceContext &machine) {
  Shape fullShape;
  for (const auto &axis : whole.shape().dim())
    fullShape.push_back(axis.size());
  std::vector<Extent> extents;
  for (const auto &extent : stored.slice().extent())
    extents.push_back({extent.start(), extent.has_length() ? extent.length() : Extent::wholeAxis});
  llvm::Expected<ArraySlice> slice = ArraySlice::make(fullShape, extents);
  if (!slice)
    fail("{0}", llvm::toString(slice.takeError()));

  tensorflow::TensorProto &data = *stored.mutable_data();
  data.set_dtype(whole.type());
  // A constant's short list is padded, but a checkpoint must list every element.
  require(listedElementCount(data) == Shape(slice->shape()).count(),
          "the elements of {0} do not fill its shape", quote(stored.name()));
  data.clear_tensor_shape();
  for (std::int64_t size : slice->shape())
    data.mutable_tensor_shape()->add_dim()->set_size(size);
  return {std::move(*slice), decodeTensor(data, [&](DType dtype, const Shape &shape) {
            return machine.allocate(dtype, shape);
          })};
}

llvm::Error readShard(llvm::StringRef table, const DeviceContext &machine, SavedFile &saved) {
  std::map<std::string, SavedTensorSlices::Description> described;
  return readSortedTable(table, [&](llvm::StringRef, llvm::StringRef value) -> llvm::Error {
    std::optional<RunFailure> failure = attempt([&] {
      SavedTensorSlices entry;
      require(value.size() <= INT32_MAX &&
                  entry.ParseFromArray(value.data(), static_cast<int>(value.size())),
              "an entry is malformed");
      for (const SavedTensorSlices::Description &tensor : entry.meta().tensor())
        described[tensor.name()] = tensor;
      if (!entry.has_data())
        return;
      auto whole = described.find(entry.data().name());
      require(whole != described.end(), "{0} is not in its table of contents",
              quote(entry.data().name()));
      SavedSlice slice = decodeSlice(*entry.mutable_data(), whole->second, machine);
      std::vector<SavedSlice> &slices = saved[whole->first];
      require(slices.empty() || (slices.front().value.dtype() == slice.value.dtype() &&
                                 slices.front().slice.fullShape == slice.slice.fullShape),
              "the slices of {0} disagree", quote(whole->first));
      slices.push_back(std::move(slice));
    });
    return failure ? llvm::createStringError(failure->cause) : llvm::Error::success();
  });
}

} // namespace

SavedFile readV1Checkpoint(llvm::ArrayRef<std::string> shards, const DeviceContext &machine) {
  SavedFile saved;
  for (const std::string &path : shards) {
    std::unique_ptr<llvm::MemoryBuffer> table = openTable(path);
    if (!table)
      failMachine("{0}: this shard of the checkpoint is missing, or is cut short", path);
    if (llvm::Error error = readShard(table->getBuffer(), machine, saved))
      failMachine("{0}: {1}", path, llvm::toString(std::move(error)));
  }
  return saved;
}

} // namespace tftidy::backend
