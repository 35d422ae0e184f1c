// Ragged tensors: making and gathering them, and turning them into dense, sparse and variant ones.

#include "backend/ops/Operands.h"
#include "backend/ops/host/ElementShape.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/host/Variants.h"

#include <cmath>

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

using Splits = std::vector<std::int64_t>;

/// From the first `axes` inputs, which are splits, and the next.
RaggedTensor raggedInput(const OpKernelContext &op, int axes) {
  RaggedTensor ragged({}, snapshotOf(op.machine, op.input(axes)));
  for (int axis = 0; axis < axes; ++axis) {
    requireRank(op.input(axis), 1, "the splits");
    const Splits &splits = ragged.splits.emplace_back(op.input(axis).ints());
    std::int64_t rows = op.input(axis + 1).size(0) - (axis + 1 < axes);
    require(!splits.empty() && splits.front() >= 0 && splits.back() <= rows &&
                llvm::is_sorted(splits),
            "the splits must rise, and stay within the {0} rows below them", rows);
  }
  return ragged;
}

void setRagged(OpKernelContext &op, const RaggedTensor &ragged) {
  require(std::ssize(ragged.splits) == op.outputCount() - 1, "the result has {0} ragged axes",
          ragged.splits.size());
  for (auto [index, splits] : llvm::enumerate(ragged.splits))
    op.setOutput(index, Tensor::ofInts(op.outputType(index), splits));
  op.setOutput(op.outputCount() - 1, ragged.values);
}

/// The splits that divide rows evenly into the axes of `shape`.
std::vector<Splits> uniformSplits(const DeviceContext &machine, const Shape &shape) {
  std::vector<Splits> all;
  for (int axis = 1; axis < shape.rank(); ++axis) {
    requireRoom(machine, shape.before(axis).count(), sizeof(std::int64_t));
    for (auto [row, start] : llvm::enumerate(all.emplace_back(shape.before(axis).count() + 1)))
      start = row * shape[axis];
  }
  return all;
}

RaggedTensor takeRows(DeviceContext &machine, const RaggedTensor &ragged, Splits rows) {
  std::vector<Splits> taken;
  for (const Splits &splits : ragged.splits) {
    Splits &own = taken.emplace_back(1, 0);
    Splits inner;
    for (std::int64_t row : rows) {
      requireIndex(row, std::ssize(splits) - 1);
      requireRoom(machine, inner.size() + splits[row + 1] - splits[row], sizeof(std::int64_t));
      llvm::append_range(inner, llvm::seq(splits[row], splits[row + 1]));
      own.push_back(std::ssize(inner));
    }
    rows = std::move(inner);
  }
  return {std::move(taken),
          gatherRows(machine, asMatrix(ragged.values, 1), Tensor::ofInts(DType::I64, rows))
              .reshaped(ragged.values.shape().with(0, std::ssize(rows)))};
}

void gather(OpKernelContext &op) {
  const Tensor &indices = op.input(op.inputCount() - 1);
  require(op.inputCount() > 2, "it has no splits");
  RaggedTensor taken = takeRows(op.machine, raggedInput(op, op.inputCount() - 2), indices.ints());
  std::vector<Splits> outer = uniformSplits(op.machine, indices.shape());
  taken.splits.insert(taken.splits.begin(), outer.begin(), outer.end());
  if (indices.rank() == 0)
    taken.splits.erase(taken.splits.begin());
  setRagged(op, taken);
}

void range(OpKernelContext &op) {
  Shape shape;
  for (const Tensor &input : op.inputs(0, 3)) {
    require(input.rank() == 0 || (input.rank() == 1 && (shape.empty() || shape == input.shape())),
            "its inputs must be scalars, or vectors of one size");
    shape = input.rank() == 0 ? shape : input.shape();
  }
  auto spread = [&](int index) {
    return exactNumbers(op.machine.copyOf(StridedView(op.input(index)).broadcastTo(shape)));
  };
  DType dtype = op.outputType(1);
  // Each value is the one before plus the step, rounded to the dtype.
  auto rounded = [&](long double x) -> long double {
    return isFloat(dtype) ? decodeNumber(dtype, encodeNumber(dtype, static_cast<double>(x))) : x;
  };
  Splits splits = {0};
  std::vector<long double> numbers;
  for (auto [start, limit, step] : llvm::zip_equal(spread(0), spread(1), spread(2))) {
    require(step != 0, "a step cannot be 0");
    long double count = std::max(std::ceil(rounded(rounded(limit - start) / step)), 0.0L);
    require(count <= INT32_MAX, "a range has too many elements");
    requireRoom(op.machine, numbers.size() + static_cast<std::size_t>(count), sizeof(long double));
    for (std::int64_t k = 0; k < count; ++k)
      numbers.push_back(k == 0 ? start : rounded(numbers.back() + step));
    splits.push_back(std::ssize(numbers));
  }
  op.setOutput(0, Tensor::ofInts(op.outputType(0), splits));
  if (isInteger(dtype))
    op.setOutput(1, Tensor::ofInts(dtype, Splits(numbers.begin(), numbers.end())));
  else
    op.allocateOutput(1, {splits.back()})
        .setNumbers(std::vector<double>(numbers.begin(), numbers.end()));
}

void toVariants(OpKernelContext &op) {
  RaggedTensor ragged = raggedInput(op, op.inputCount() - 1);
  if (!op.flag("batched_input"))
    return op.setOutput(toVariant(std::move(ragged)));
  Tensor result = op.allocateOutput(
      0, {ragged.splits.empty() ? ragged.values.size(0) : std::ssize(ragged.splits.front()) - 1});
  for (auto [index, object] : llvm::enumerate(result.objects())) {
    RaggedTensor row = takeRows(op.machine, ragged, {static_cast<std::int64_t>(index)});
    if (row.splits.empty())
      row.values = row.values.row(0);
    else
      row.splits.erase(row.splits.begin());
    object = std::make_shared<RaggedTensor>(std::move(row));
  }
}

void fromVariants(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  std::int64_t outputAxes = op.outputCount() - 1;
  std::int64_t axes = op.intAttribute("input_ragged_rank");
  if (axes == -1)
    axes = std::max<std::int64_t>(outputAxes - input.rank(), 0);
  require(outputAxes == input.rank() + axes || (outputAxes == 0 && axes == 0),
          "its ragged ranks do not suit {0}", input);
  DType dtype = op.outputType(outputAxes);
  // The first splits are of the components, and the others are theirs, joined.
  std::vector<Splits> joined(axes + 1, {0});
  std::vector<Tensor> values;
  for (const std::shared_ptr<Object> &object : input.objects()) {
    const auto *ragged = dynamic_cast<const RaggedTensor *>(object.get());
    require(ragged && std::ssize(ragged->splits) == axes,
            "each variant must hold a tensor with {0} ragged axes", axes);
    requireDType(ragged->values, dtype, "the values");
    if (input.rank() == 0)
      return setRagged(op, *ragged);
    values.push_back(ragged->values);
    if (outputAxes > 0)
      joined[0].push_back(joined[0].back() +
                          (axes > 0 ? std::ssize(ragged->splits[0]) - 1 : ragged->values.size(0)));
    for (auto [all, own] : llvm::zip_equal(llvm::drop_begin(joined), ragged->splits))
      for (std::size_t row = 1; row < own.size(); ++row)
        all.push_back(all.back() + own[row] - own[row - 1]);
  }
  Shape shape = values.empty() ? Shape{0} : values.front().shape();
  if (outputAxes == 0)
    return op.setOutput(stack(op.machine, dtype, shape, values).reshaped(input.shape() + shape));
  std::vector<Splits> splits = uniformSplits(op.machine, input.shape());
  llvm::append_range(splits, joined);
  setRagged(op, {std::move(splits), concatenate(op.machine, dtype, shape.from(1), values)});
}

/// A variant that holds nothing stands for zeros.
void toVariantsGradient(OpKernelContext &op) {
  Tensor result = op.machine.filled(op.outputType(), op.intsInput(2), 0);
  Tensor flat = result.reshaped({result.count()});
  Splits splits = op.input(1).ints();
  std::int64_t next = 0;
  for (auto [row, object] : llvm::enumerate(op.input(0).objects())) {
    if (const auto *ragged = dynamic_cast<const RaggedTensor *>(object.get())) {
      std::int64_t count = ragged->values.count();
      op.machine.copy(flat.rows(std::exchange(next, next + count), count),
                      ragged->values.reshaped({count}));
    } else if (row + 1 < splits.size()) {
      next = Shape{splits[row + 1], asMatrix(result, 1).size(1)}.count();
    }
  }
  op.setOutput(result);
}

} // namespace

void addRaggedOps(OpLibrary &ops) {
  ops.add("RaggedTensorToTensor", toDense);
  ops.add("RaggedTensorToSparse", toSparse);
  ops.add("RaggedGather", gather);
  ops.add("RaggedRange", range);
  ops.add("RaggedTensorToVariant", toVariants);
  ops.add("RaggedTensorFromVariant", fromVariants);
  ops.add("RaggedTensorToVariantGradient", toVariantsGradient);
}

} // namespace tftidy::backend
