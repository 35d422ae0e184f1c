// Maps from tensors to tensors, as variants. Each op that changes one makes a new one.

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/host/Variants.h"

namespace tftidy::backend {
namespace {

const TensorMap &mapOf(const OpKernelContext &op) { return op.object<TensorMap>(0, "a map"); }

/// A text that only equal keys share.
std::string keyOf(const OpKernelContext &op) {
  const Tensor &key = op.input(1);
  return displayName(key) + Elements(key).key(0, key.count());
}

const TensorMap::Entry &entryOf(const OpKernelContext &op) {
  auto found = mapOf(op).entries.find(keyOf(op));
  if (found == mapOf(op).entries.end())
    fail("the map has no key {0}", spellElements(op.input(1), 8));
  return found->second;
}

void stackKeys(OpKernelContext &op) {
  std::vector<Tensor> keys;
  for (const auto &[text, entry] : mapOf(op).entries)
    keys.push_back(entry.key);
  require(!keys.empty(), "the map is empty");
  op.setOutput(stack(op.machine, op.outputType(), keys.front().shape(), keys));
}

} // namespace

void addTensorMapOps(OpLibrary &ops) {
  ops.add("EmptyTensorMap", [](OpKernelContext &op) { op.setOutput(toVariant(TensorMap())); });
  ops.add("TensorMapSize", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(DType::I32, std::ssize(mapOf(op).entries)));
  });
  ops.add("TensorMapHasKey", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofBool(mapOf(op).entries.contains(keyOf(op))));
  });
  ops.add("TensorMapLookup", [](OpKernelContext &op) {
    requireDType(entryOf(op).value, op.outputType(), "the value");
    op.setOutput(entryOf(op).value);
  });
  ops.add("TensorMapInsert", [](OpKernelContext &op) {
    TensorMap map = mapOf(op);
    map.entries[keyOf(op)] = {snapshotOf(op.machine, op.input(1)), op.input(2)};
    op.setOutput(toVariant(std::move(map)));
  });
  ops.add("TensorMapErase", [](OpKernelContext &op) {
    entryOf(op);
    TensorMap map = mapOf(op);
    map.entries.erase(keyOf(op));
    op.setOutput(toVariant(std::move(map)));
  });
  ops.add("TensorMapStackKeys", stackKeys);
}

} // namespace tftidy::backend
