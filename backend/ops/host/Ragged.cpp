// Ragged tensors to dense and sparse ones.

#include "backend/ops/Families.h"
#include "backend/ops/host/ElementShape.h"
#include "backend/ops/host/Elements.h"

namespace tftidy::backend {
namespace {

/// Where the entries of a ragged tensor are. Each partition divides those so far among one more
/// axis.
class Layout {
public:
  Layout(const DeviceContext &machine, std::int64_t rowCount) : bounds{rowCount}, machine(machine) {
    requireRoom(machine, rowCount, sizeof(Shape));
    for (std::int64_t row = 0; row < rowCount; ++row)
      places.push_back({row});
  }

  void partitionByIds(llvm::ArrayRef<std::int64_t> rowIds) {
    require(llvm::is_sorted(rowIds), "the row ids are not sorted");
    requireRoom(machine, rowIds.size(), sizeof(Shape) + (bounds.size() * sizeof(std::int64_t)));
    std::vector<Shape> inner;
    std::int64_t &longest = bounds.emplace_back(0);
    for (auto [entry, row] : llvm::enumerate(rowIds)) {
      requireIndex(row, std::ssize(places));
      std::int64_t position = entry > 0 && rowIds[entry - 1] == row ? inner.back().back() + 1 : 0;
      inner.push_back(places[row] + Shape{position});
      longest = std::max(longest, position + 1);
    }
    places = std::move(inner);
  }

  void partitionBySplits(llvm::ArrayRef<std::int64_t> splits) {
    require(splits.size() == places.size() + 1 && splits.front() == 0 && llvm::is_sorted(splits),
            "the splits must rise from 0, and be one more than the {0} rows", places.size());
    requireRoom(machine, splits.back(), sizeof(Shape));
    std::vector<std::int64_t> rowIds;
    for (auto [row, end] : llvm::enumerate(splits.drop_front()))
      rowIds.resize(end, row);
    partitionByIds(rowIds);
  }

  void requireToFit(const Tensor &values) const {
    require(values.size(0) == std::ssize(places),
            "the partitions have {0} entries, and the values are {1}", places.size(), values);
  }

  /// The least shape that holds every place.
  Shape bounds;
  std::vector<Shape> places;

private:
  const DeviceContext &machine;
};

Layout layoutOfPartitions(const OpKernelContext &op) {
  constexpr int firstPartition = 3;
  std::vector<llvm::StringRef> kinds = op.stringsAttribute("row_partition_types");
  require(!kinds.empty(), "there are no partitions");
  bool hasRowCount = kinds.front() == "FIRST_DIM_SIZE";
  Layout layout(op.machine,
                hasRowCount ? op.intInput(firstPartition) : op.input(firstPartition).count() - 1);
  for (auto [index, kind] : llvm::drop_begin(llvm::enumerate(kinds), hasRowCount)) {
    std::vector<std::int64_t> partition = op.input(firstPartition + index).ints();
    require(kind == "ROW_SPLITS" || kind == "VALUE_ROWIDS", "no partition is {0}", quote(kind));
    if (kind == "ROW_SPLITS")
      layout.partitionBySplits(partition);
    else
      layout.partitionByIds(partition);
  }
  return layout;
}

/// Pads with the default, and cuts off what the shape has no room for.
void toDense(OpKernelContext &op) {
  const Tensor &values = op.input(1);
  Layout layout = layoutOfPartitions(op);
  layout.requireToFit(values);
  Shape shape = layout.bounds + values.shape().from(1);
  if (ElementShape wanted = ElementShape::decode(op.input(0))) {
    require(wanted->rank() == shape.rank(), "the shape {0} must have rank {1}", *wanted,
            shape.rank());
    for (auto [size, given] : llvm::zip_equal(shape, *wanted))
      size = given < 0 ? size : given;
  }
  Shape entryShape = shape.from(layout.bounds.rank());
  requireShape(values, Shape{-1} + entryShape, "the values");

  Tensor dense = op.allocateOutput(0, shape);
  op.machine.copy(dense, StridedView(op.input(2)).broadcastTo(entryShape));
  for (auto [entry, place] : llvm::enumerate(layout.places)) {
    if (!std::equal(place.begin(), place.end(), shape.begin(), std::less()))
      continue;
    Tensor target = dense;
    for (std::int64_t coordinate : place)
      target = target.row(coordinate);
    op.machine.copy(target, values.row(entry));
  }
}

void toSparse(OpKernelContext &op) {
  const Tensor &values = op.input(op.inputCount() - 1);
  Layout layout(op.machine, op.input(0).count() - 1);
  for (const Tensor &splits : op.inputs(0, op.inputCount() - 1))
    layout.partitionBySplits(splits.ints());
  layout.requireToFit(values);

  Shape entryShape = values.shape().from(1);
  TensorBuilder indices(op.machine, DType::I64);
  for (const Shape &place : layout.places)
    for (std::int64_t position = 0; position < entryShape.count(); ++position)
      for (std::int64_t coordinate : place + coordinatesOf(position, entryShape))
        indices.addNumber(coordinate);
  Shape shape = layout.bounds + entryShape;
  op.setOutput(0, indices.finish({values.count(), shape.rank()}));
  op.setOutput(1, snapshotOf(op.machine, values).reshaped({values.count()}));
  op.setOutput(2, Tensor::ofInts(DType::I64, shape));
}

} // namespace

void addRaggedOps(OpLibrary &ops) {
  ops.add("RaggedTensorToTensor", toDense);
  ops.add("RaggedTensorToSparse", toSparse);
}

} // namespace tftidy::backend
