#include "backend/ops/nn/Repeats.h"

#include "backend/ops/Operands.h"

namespace tftidy::backend {

std::optional<Repeats> Repeats::find(const Tensor &batch) {
  // Examples that differ most often do so at once, so comparing costs less than hashing.
  constexpr std::size_t mostDistinct = 256;
  std::vector<llvm::StringRef> distinct;
  std::vector<std::int64_t> firsts;
  std::vector<std::int64_t> groups;
  for (std::int64_t example = 0; example < batch.size(0); ++example) {
    llvm::StringRef bytes = batch.row(example).bytes();
    if (groups.emplace_back(llvm::find(distinct, bytes) - distinct.begin()) < std::ssize(distinct))
      continue;
    distinct.push_back(bytes);
    firsts.push_back(example);
    if (2 * std::ssize(distinct) > batch.size(0) || distinct.size() > mostDistinct)
      return std::nullopt;
  }
  Repeats repeats;
  repeats.firsts = Tensor::ofInts(DType::I64, firsts);
  repeats.groups = Tensor::ofInts(DType::I64, groups);
  return repeats;
}

static Tensor rowsAt(DeviceContext &machine, const Tensor &tensor, const Tensor &rows) {
  return gatherRows(machine, asMatrix(tensor, 1), rows)
      .reshaped(tensor.shape().with(0, rows.count()));
}

Tensor Repeats::firstOfEach(DeviceContext &machine, const Tensor &batch) const {
  requireShape(asMatrix(batch, 1), {groups.count(), -1}, "the batch");
  return rowsAt(machine, batch, firsts);
}

Tensor Repeats::sumOfEach(DeviceContext &machine, const Tensor &batch) const {
  requireShape(asMatrix(batch, 1), {groups.count(), -1}, "the batch");
  Tensor sums =
      machine.filled(computeTypeOf(batch.dtype()), batch.shape().with(0, distinctCount()), 0);
  for (auto [example, group] : llvm::enumerate(groups.ints()))
    machine.accumulate(Reducer::Sum, Formula::identity(), {batch.row(example)}, sums.row(group));
  return sums;
}

Tensor Repeats::spread(DeviceContext &machine, const Tensor &distinct) const {
  return rowsAt(machine, distinct, groups);
}

} // namespace tftidy::backend
