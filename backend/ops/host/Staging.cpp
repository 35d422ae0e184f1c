// Staging areas: tuples that one step leaves for a later one, in order or by key.

#include "backend/ops/Operands.h"
#include "backend/ops/host/Elements.h"

namespace tftidy::backend {
namespace {

/// A component that is not yet given, or was taken, is no tensor.
using Tuple = std::vector<Tensor>;

std::int64_t bytesOf(llvm::ArrayRef<Tensor> tuple) {
  std::int64_t bytes = 0;
  for (const Tensor &tensor : tuple)
    bytes += tensor ? tensor.count() * widthOf(tensor.dtype()) : 0;
  return bytes;
}

bool isSet(const Tensor &tensor) { return static_cast<bool>(tensor); }

/// One with no keys numbers its tuples as they come.
struct StagingArea : Object {
  explicit StagingArea(const OpKernelContext &op)
      : capacity(op.intAttribute("capacity")), mostBytes(op.intAttribute("memory_limit")) {}

  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors;
    for (const auto *tuples : {&complete, &incomplete})
      for (const auto &[key, tuple] : *tuples) {
        tensors.push_back(Tensor::ofInt(DType::I64, key));
        llvm::copy_if(tuple, std::back_inserter(tensors), isSet);
      }
    return tensors;
  }

  /// False if the op has to wait. An incomplete tuple counts for the bytes alone.
  bool makeRoom(OpKernelContext &op, llvm::ArrayRef<Tensor> added, bool isWhole) const {
    std::int64_t bytes = bytesOf(added);
    require(mostBytes == 0 || bytes <= mostBytes, "{0} bytes are more than the staging area holds",
            bytes);
    if (mostBytes > 0)
      for (const auto *tuples : {&complete, &incomplete})
        for (const Tuple &tuple : llvm::make_second_range(*tuples))
          bytes += bytesOf(tuple);
    bool isFull = (mostBytes > 0 && bytes > mostBytes) ||
                  (isWhole && capacity > 0 && std::ssize(complete) >= capacity);
    if (isFull)
      op.wait("the staging area is full");
    return !isFull;
  }

  std::int64_t capacity; ///< These are 0 if there is no limit.
  std::int64_t mostBytes;
  std::map<std::int64_t, Tuple> complete;
  std::map<std::int64_t, Tuple> incomplete;
  std::int64_t nextKey = 0;
};

StagingArea &areaOf(const OpKernelContext &op) {
  bool hasKeys =
      !op.node.is(ops::Stage, ops::Unstage, ops::StagePeek, ops::StageSize, ops::StageClear);
  llvm::StringRef kind = hasKeys ? "staging map" : "staging area";
  return static_cast<StagingArea &>(
      *op.shared(kind, [&] { return std::make_shared<StagingArea>(op); }));
}

void setComponent(OpKernelContext &op, int index, const Tensor &value) {
  requireDType(value, op.outputType(index), "the component");
  op.setOutput(index, value);
}

void stage(OpKernelContext &op) {
  if (StagingArea &area = areaOf(op); area.makeRoom(op, op.inputs(), /*isWhole=*/true))
    area.complete[area.nextKey++] = op.inputs();
}

void unstage(OpKernelContext &op, bool removes) {
  StagingArea &area = areaOf(op);
  auto place = static_cast<std::uint64_t>(removes ? 0 : scalarInput(op, 0).onlyInt());
  if (place >= area.complete.size())
    return op.wait("the staging area has too few elements");
  auto entry = std::next(area.complete.begin(), place);
  require(std::ssize(entry->second) == op.outputCount(), "the element has {0} components",
          entry->second.size());
  for (auto [index, value] : llvm::enumerate(entry->second))
    setComponent(op, index, value);
  if (removes)
    area.complete.erase(entry);
}

Shape componentsIn(const OpKernelContext &op, int index, std::int64_t given, std::int64_t all) {
  Shape components = op.intsInput(index);
  require(components.rank() == given &&
              std::ranges::adjacent_find(components, std::greater_equal()) == components.end(),
          "it needs a rising index for each component");
  for (std::int64_t component : components)
    requireIndex(component, all);
  return components;
}

void stageByKey(OpKernelContext &op) {
  StagingArea &area = areaOf(op);
  std::int64_t key = op.intInput(0);
  Tuple given = op.inputs(2);
  std::size_t size = op.typesAttribute("dtypes").size();
  Shape components = componentsIn(op, 1, std::ssize(given), size);
  if (!area.makeRoom(op, given, given.size() == size))
    return;
  if (given.size() == size) {
    area.complete.emplace(key, std::move(given));
    return;
  }
  Tuple &tuple = area.incomplete[key];
  tuple.resize(size);
  for (auto [component, value] : llvm::zip_equal(components, given)) {
    require(!tuple[component], "key {0} already has component {1}", key, component);
    tuple[component] = value;
  }
  if (llvm::all_of(tuple, isSet))
    area.complete.insert(area.incomplete.extract(key));
}

/// With no key among its inputs, it takes the least, which is then its first output.
void unstageByKey(OpKernelContext &op, bool removes) {
  StagingArea &area = areaOf(op);
  int firstValue = op.inputCount() == 1 ? 1 : 0;
  auto entry = firstValue == 1 ? area.complete.begin() : area.complete.find(op.intInput(0));
  if (entry == area.complete.end())
    return op.wait("the staging area has no such element");
  auto &[key, tuple] = *entry;
  if (firstValue == 1)
    op.setOutput(Tensor::ofInt(DType::I64, key));
  for (auto [index, component] : llvm::enumerate(componentsIn(
           op, op.inputCount() - 1, op.outputCount() - firstValue, std::ssize(tuple)))) {
    require(isSet(tuple[component]), "component {0} of key {1} was already taken", component, key);
    setComponent(op, firstValue + index,
                 removes ? std::exchange(tuple[component], {}) : tuple[component]);
  }
  if (llvm::none_of(tuple, isSet))
    area.complete.erase(entry);
}

} // namespace

void addStagingOps(OpLibrary &ops) {
  ops.add("Stage", stage);
  ops.add("Unstage", [](OpKernelContext &op) { unstage(op, /*removes=*/true); });
  ops.add("StagePeek", [](OpKernelContext &op) { unstage(op, /*removes=*/false); });
  ops.add("MapStage OrderedMapStage", stageByKey);
  ops.add("MapUnstage MapUnstageNoKey OrderedMapUnstage OrderedMapUnstageNoKey",
          [](OpKernelContext &op) { unstageByKey(op, /*removes=*/true); });
  ops.add("MapPeek OrderedMapPeek",
          [](OpKernelContext &op) { unstageByKey(op, /*removes=*/false); });
  ops.add("StageSize MapSize OrderedMapSize", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(DType::I32, std::ssize(areaOf(op).complete)));
  });
  ops.add("MapIncompleteSize OrderedMapIncompleteSize", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(DType::I32, std::ssize(areaOf(op).incomplete)));
  });
  ops.add("StageClear MapClear OrderedMapClear", [](OpKernelContext &op) {
    areaOf(op).complete.clear();
    areaOf(op).incomplete.clear();
  });
}

} // namespace tftidy::backend
