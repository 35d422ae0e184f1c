// Ops that find, rank or sort out elements. How much they give, or from where, depends on the
// values.

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

#include <cmath>

namespace tftidy::backend {
namespace {

using Positions = std::vector<std::int64_t>;

/// For each row, a text that equal rows share. A row with a NaN equals none, and has no text.
std::vector<std::optional<std::string>> rowKeys(const DeviceContext &machine, Tensor rows) {
  requireRoom(machine, rows.size(0), sizeof(std::string));
  std::vector<std::optional<std::string>> keys(rows.size(0), "");
  std::int64_t width = rows.shape().from(1).count();
  if (isFloat(rows.dtype())) {
    std::vector<double> numbers = rows.numbers();
    for (auto [index, number] : llvm::enumerate(numbers)) {
      number += 0.0; // Turns -0 into 0.
      if (std::isnan(number))
        keys[index / width].reset();
    }
    rows = machine.allocate(DType::F64, rows.shape());
    rows.setNumbers(numbers);
  }
  Elements elements(rows);
  for (auto [row, key] : llvm::enumerate(keys))
    if (key)
      key = elements.key(row * width, width);
  return keys;
}

/// The slices of `tensor` at `indices` along `axis`.
Tensor takeAlong(const OpKernelContext &op, const Tensor &tensor, int axis,
                 const Positions &indices) {
  std::int64_t inner = tensor.shape().from(axis + 1).count();
  Shape shape = tensor.shape().with(axis, std::ssize(indices));
  std::int64_t outer = shape.count() == 0 ? 0 : shape.before(axis).count();
  Elements elements(tensor);
  TensorBuilder taken(op.machine, tensor.dtype());
  for (std::int64_t block = 0; block < outer; ++block)
    for (std::int64_t index : indices)
      for (std::int64_t k = 0, first = ((block * tensor.size(axis)) + index) * inner; k < inner;
           ++k)
        taken.add(elements[first + k]);
  return taken.finish(shape);
}

void unique(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  bool hasAxis = op.inputCount() > 1 && op.input(1).count() > 0;
  if (!hasAxis)
    requireRank(input, 1, "the input");
  int axis = hasAxis ? normalizeAxis(op.intInput(1), input.rank()) : 0;
  Shape axes(llvm::to_vector(llvm::seq<std::int64_t>(input.rank())));
  Tensor rows =
      axis == 0
          ? input
          : op.machine.copyOf(StridedView(input).transposed(Shape{axis} + axes.without(axis)));

  llvm::StringMap<std::int64_t> known;
  Positions firsts;
  Positions groups;
  Positions counts;
  for (auto [row, key] : llvm::enumerate(rowKeys(op.machine, rows))) {
    std::int64_t next = std::ssize(firsts);
    std::int64_t group = key ? known.try_emplace(*key, next).first->second : next;
    if (group == next) {
      firsts.push_back(row);
      counts.push_back(0);
    }
    groups.push_back(group);
    ++counts[group];
  }
  op.setOutput(takeAlong(op, input, axis, firsts));
  op.setOutput(1, Tensor::ofInts(op.outputType(1), groups));
  if (op.outputCount() > 2)
    op.setOutput(2, Tensor::ofInts(op.outputType(2), counts));
}

void listDiff(OpKernelContext &op) {
  requireRank(op.input(0), 1, "the first list");
  requireRank(op.input(1), 1, "the second list");
  llvm::StringSet<> removed;
  for (const std::optional<std::string> &key : rowKeys(op.machine, op.input(1)))
    if (key)
      removed.insert(*key);
  Positions kept;
  for (auto [row, key] : llvm::enumerate(rowKeys(op.machine, op.input(0))))
    if (!key || !removed.contains(*key))
      kept.push_back(row);
  op.setOutput(takeAlong(op, op.input(0), 0, kept));
  op.setOutput(1, Tensor::ofInts(op.outputType(1), kept));
}

void where(OpKernelContext &op) {
  const Tensor &input = op.input(0);
  TensorBuilder indices(op.machine, DType::I64);
  std::int64_t found = 0;
  Tensor numbers = isComplex(input.dtype())
                       ? op.machine.compute(DType::Bool, [](Scalar z) { return z != 0; }, {input})
                       : input;
  for (auto [position, number] : llvm::enumerate(numbers.numbers())) {
    if (number == 0)
      continue;
    ++found;
    for (std::int64_t coordinate : coordinatesOf(position, input.shape()))
      indices.addNumber(coordinate);
  }
  op.setOutput(indices.finish({found, input.rank()}));
}

void invertPermutation(OpKernelContext &op) {
  requireRank(op.input(0), 1, "the permutation");
  Positions inverse(op.input(0).count(), -1);
  for (auto [position, target] : llvm::enumerate(op.input(0).ints())) {
    requireIndex(target, std::ssize(inverse));
    require(inverse[target] < 0, "the permutation has {0} twice", target);
    inverse[target] = position;
  }
  op.setOutput(Tensor::ofInts(op.outputType(), inverse));
}

void dynamicPartition(OpKernelContext &op) {
  const Tensor &data = op.input(0);
  const Tensor &partitions = op.input(1);
  require(data.rank() >= partitions.rank() &&
              data.shape().before(partitions.rank()) == partitions.shape(),
          "the shape of the data must start with that of {0}, and the data is {1}", partitions,
          data);
  std::vector<Positions> members(op.outputCount());
  for (auto [row, partition] : llvm::enumerate(partitions.ints())) {
    requireIndex(partition, op.outputCount());
    members[partition].push_back(row);
  }
  Tensor rows = data.reshaped(Shape{partitions.count()} + data.shape().from(partitions.rank()));
  for (auto [index, chosen] : llvm::enumerate(members))
    op.setOutput(index, takeAlong(op, rows, 0, chosen));
}

std::int64_t inputOrAttributeK(const OpKernelContext &op, int index) {
  return op.inputCount() > index ? op.intInput(index) : op.intAttribute("k");
}

/// The first `k` of each row and their places, from the largest or the least. Of equals, the first
/// comes first.
std::pair<Tensor, Positions> ranked(const OpKernelContext &op, const Tensor &input, std::int64_t k,
                                    bool isFalling) {
  std::int64_t width = input.size(-1);
  require(k >= 0 && k <= width, "the rows of {0} have no {1} largest elements", input, k);
  std::vector<long double> numbers = exactNumbers(input);
  auto rankOf = [&](std::int64_t position) {
    bool isNan = std::isnan(numbers[position]);
    return std::tuple(isNan != isFalling, isNan ? 0 : numbers[position] * (isFalling ? -1 : 1),
                      position);
  };
  Positions positions;
  Positions indices;
  for (std::int64_t first = 0; first < input.count(); first += width) {
    auto order = llvm::to_vector(llvm::seq(first, first + width));
    std::ranges::partial_sort(order, order.begin() + k, {}, rankOf);
    for (std::int64_t position : llvm::ArrayRef(order).take_front(k)) {
      positions.push_back(position);
      indices.push_back(position - first);
    }
  }
  return {pick(op.machine, input, positions, input.shape().with(input.rank() - 1, k)), indices};
}

/// The result is sorted even if the op does not ask for that.
void topK(OpKernelContext &op) {
  auto [values, indices] = ranked(op, op.input(0), inputOrAttributeK(op, 1), /*isFalling=*/true);
  op.setOutput(values);
  op.setOutput(1, Tensor::ofInts(op.outputType(1), values.shape(), indices));
}

/// It is exact, as it is on TensorFlow's CPU.
void approximateTopK(OpKernelContext &op) {
  if (!op.flag("aggregate_to_topk"))
    unsupported("it leaves the number of its results to the device");
  const Tensor &input = op.input(0);
  Shape order(llvm::to_vector(llvm::seq<std::int64_t>(input.rank())));
  int axis = normalizeAxis(op.intAttribute("reduction_dimension"), input.rank());
  std::swap(order[axis], order.back());
  auto turned = [&](const Tensor &tensor) {
    return op.machine.copyOf(StridedView(tensor).transposed(order));
  };
  auto [values, indices] = ranked(op, turned(input), op.intAttribute("k"), op.flag("is_max_k"));
  op.setOutput(turned(values));
  op.setOutput(1, turned(Tensor::ofInts(DType::I32, values.shape(), indices)));
}

void nthElement(OpKernelContext &op) {
  requireRank(op.input(1), 0, "the place");
  std::int64_t place = op.intInput(1);
  requireIndex(place, op.input(0).size(-1));
  op.setOutput(op.machine.copyOf(
      StridedView(ranked(op, op.input(0), place + 1, op.flag("reverse")).first).select(-1, place)));
}

void inTopK(OpKernelContext &op) {
  const Tensor &predictions = op.input(0);
  requireRank(predictions, 2, "the predictions");
  requireShape(op.input(1), {predictions.size(0)}, "the targets");
  std::int64_t k = inputOrAttributeK(op, 2);
  Positions hits;
  for (auto [row, target] : llvm::enumerate(op.input(1).ints())) {
    std::vector<double> scores = predictions.row(row).numbers();
    hits.push_back(
        target >= 0 && target < std::ssize(scores) &&
        llvm::all_of(
            scores, [](double score) { return std::isfinite(score); }) &&
        llvm::count_if(scores, [&](double score) { return score > scores[target]; }) < k);
  }
  op.setOutput(Tensor::ofInts(DType::Bool, hits));
}

enum class TieBreak : std::uint8_t { BeforeEquals, AfterEquals };

/// Adds to `places` where each of `values` would go in `sorted`.
void locate(llvm::ArrayRef<long double> sorted, const Tensor &values, TieBreak side,
            Positions &places) {
  for (long double value : exactNumbers(values))
    places.push_back((side == TieBreak::AfterEquals ? llvm::upper_bound(sorted, value)
                                                    : llvm::lower_bound(sorted, value)) -
                     sorted.begin());
}

void searchSorted(OpKernelContext &op, TieBreak side) {
  const Tensor &values = op.input(1);
  requireRank(op.input(0), 2, "the sorted rows");
  requireShape(values, {op.input(0).size(0), -1}, "the values");
  Positions places;
  for (std::int64_t row = 0; std::ssize(places) < values.count(); ++row)
    locate(exactNumbers(op.input(0).row(row)), values.row(row), side, places);
  op.setOutput(Tensor::ofInts(op.outputType(), values.shape(), places));
}

void bucketize(OpKernelContext &op) {
  std::vector<long double> boundaries;
  for (double boundary : op.floatsAttribute("boundaries"))
    boundaries.push_back(static_cast<float>(boundary));
  require(llvm::is_sorted(boundaries), "the boundaries are not sorted");
  // Integers are compared with the boundaries as floats.
  const Tensor &input = op.input(0);
  Positions buckets;
  locate(boundaries, isInteger(input.dtype()) ? op.machine.cast(input, DType::F32) : input,
         TieBreak::AfterEquals, buckets);
  op.setOutput(Tensor::ofInts(DType::I32, input.shape(), buckets));
}

/// Each boundary is the top of its bucket, and the last bucket also takes what is above that.
void bucketizeFeatures(OpKernelContext &op) {
  for (int feature = 0; feature < op.outputCount(); ++feature) {
    std::vector<long double> boundaries = exactNumbers(op.input(op.outputCount() + feature));
    if (!boundaries.empty())
      boundaries.pop_back();
    Positions buckets;
    locate(boundaries, op.input(feature), TieBreak::BeforeEquals, buckets);
    op.setOutput(feature, Tensor::ofInts(DType::I32, buckets));
  }
}

} // namespace

void addSearchOps(OpLibrary &ops) {
  ops.add("Unique UniqueV2 UniqueWithCounts UniqueWithCountsV2", unique);
  ops.add("ListDiff", listDiff);
  ops.add("Where", where);
  ops.add("InvertPermutation", invertPermutation);
  ops.add("DynamicPartition", dynamicPartition);
  ops.add("TopK TopKV2", topK);
  ops.add("ApproxTopK", approximateTopK);
  ops.add("NthElement", nthElement);
  ops.add("InTopK InTopKV2", inTopK);
  ops.add("LowerBound", [](OpKernelContext &op) { searchSorted(op, TieBreak::BeforeEquals); });
  ops.add("UpperBound", [](OpKernelContext &op) { searchSorted(op, TieBreak::AfterEquals); });
  ops.add("Bucketize", bucketize);
  ops.add("BoostedTreesBucketize", bucketizeFeatures);
}

} // namespace tftidy::backend
