// Ops on batches of sets, whose members are along the last axis of a dense or a sparse tensor.

#include "backend/ops/Families.h"
#include "backend/ops/host/SparseLists.h"
#include "backend/ops/host/SparseTensor.h"

#include <set>

namespace tftidy::backend {
namespace {

/// A set's members in their order, which for integers is not that of their bytes.
using Set = std::set<std::pair<std::int64_t, llvm::StringRef>>;

struct Sets {
  /// From input `first` if that is dense, and else from three inputs.
  Sets(const OpKernelContext &op, int first, bool isDense) {
    const Tensor &values = op.input(isDense ? first : first + 1);
    Elements elements(values);
    std::vector<std::int64_t> numbers =
        values.dtype() == DType::String ? std::vector<std::int64_t>(values.count()) : values.ints();
    Shape shape = isDense ? values.shape() : op.intsInput(first + 2);
    require(shape.rank() >= 2, "the sets must have a rank of at least 2, and have the shape {0}",
            shape);
    batch = shape.before(shape.rank() - 1);
    if (isDense) {
      for (auto [entry, number] : llvm::enumerate(numbers))
        members[coordinatesOf(entry / shape.back(), batch)].emplace(number, elements[entry]);
      return;
    }
    SparseTensor sparse = SparseTensor::ofInputs(op, first);
    sparse.requireInside();
    if (op.flag("validate_indices"))
      sparse.requireOrdered();
    for (auto [entry, place] : llvm::enumerate(sparse.places))
      members[place.before(batch.rank())].emplace(numbers[entry], elements[entry]);
  }

  Shape batch;
  std::map<Shape, Set> members;
};

void combine(OpKernelContext &op, Sets first, Sets second) {
  require(first.batch == second.batch, "the batches of sets have the shapes {0} and {1}",
          first.batch, second.batch);
  llvm::StringRef operation = op.stringAttribute("set_operation");
  require(llvm::is_contained({"a-b", "b-a", "intersection", "union"}, operation),
          "there is no set operation {0}", quote(operation));
  if (operation == "b-a")
    std::swap(first, second);
  if (operation == "union")
    for (auto &[place, set] : second.members)
      first.members[place].merge(set);
  SparseLists results(op.machine, op.outputType(1));
  for (const auto &[place, set] : first.members) {
    const Set &other = second.members[place];
    for (const auto &member : set)
      if (operation == "union" || other.contains(member) == (operation == "intersection"))
        results.values.add(member.second);
    results.endList(place);
  }
  results.setOutputs(op, first.batch);
}

void setSize(OpKernelContext &op) {
  Sets sets(op, 0, /*isDense=*/false);
  requireRoom(op.machine, sets.batch.count(), sizeof(std::int64_t));
  std::vector<std::int64_t> sizes(sets.batch.count());
  for (const auto &[place, set] : sets.members)
    sizes[positionOf(place, sets.batch)] = std::ssize(set);
  op.setOutput(Tensor::ofInts(DType::I32, sets.batch, sizes));
}

} // namespace

void addSetOps(OpLibrary &ops) {
  ops.add("DenseToDenseSetOperation",
          [](OpKernelContext &op) { combine(op, {op, 0, true}, {op, 1, true}); });
  ops.add("DenseToSparseSetOperation",
          [](OpKernelContext &op) { combine(op, {op, 0, true}, {op, 1, false}); });
  ops.add("SparseToSparseSetOperation",
          [](OpKernelContext &op) { combine(op, {op, 0, false}, {op, 3, false}); });
  ops.add("SetSize", setSize);
}

} // namespace tftidy::backend
