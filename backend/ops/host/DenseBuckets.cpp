#include "backend/ops/host/DenseBuckets.h"

#include "backend/ops/host/Hashes.h"

namespace tftidy::backend {

static std::uint64_t hashOf(const Tensor &key) {
  std::vector<std::int64_t> hashes;
  if (key.dtype() != DType::String)
    hashes = key.ints();
  else
    for (const std::string &text : key.strings())
      hashes.push_back(static_cast<std::int64_t>(murmurHash(text)));
  if (hashes.size() == 1)
    return hashes.front();
  std::uint64_t hash = 0;
  for (std::uint64_t part : hashes)
    hash ^= part + 0x9E3779B97F4A7800 + (hash << 10) + (hash >> 4);
  return hash;
}

/// On the host, where the table is.
static void copyRow(const Tensor &to, const Tensor &from) {
  if (to.dtype() == DType::String)
    llvm::copy(from.strings(), to.strings().begin());
  else
    llvm::copy(from.bytes(), to.mutableBytes().begin());
}

DenseBuckets::DenseBuckets(const OpKernelContext &op, DType valueType, std::int64_t valueWidth)
    : values(valueType, {0, valueWidth}), machine(op.machine),
      emptyKey(machine.copyOf(op.input(0)).reshaped({1, op.input(0).count()})),
      mostLoad(op.floatAttribute("max_load_factor")) {
  require(mostLoad > 0 && mostLoad < 1, "the load factor must be between 0 and 1");
  // The first form of the op has no deleted key.
  deletedKey = emptyKey;
  if (op.inputCount() > 1) {
    requireShape(op.input(1), op.input(0).shape(), "the deleted key");
    deletedKey = machine.copyOf(op.input(1)).reshaped(emptyKey.shape());
    require(keyAt(emptyKey, 0) != keyAt(deletedKey, 0),
            "the empty key and the deleted key are the same");
  }
  allocate(op.intAttribute("initial_num_buckets"));
}

void DenseBuckets::allocate(std::int64_t count) {
  require(count >= 4 && llvm::isPowerOf2_64(count),
          "the buckets must be a power of 2, and at least 4");
  keys = machine.copyOf(StridedView(emptyKey).broadcastTo({count, emptyKey.size(1)}));
  values = machine.filled(values.dtype(), {count, values.size(1)}, 0);
  used = 0;
}

std::string DenseBuckets::keyAt(const Tensor &matrix, std::int64_t row) const {
  return Elements(matrix).key(row * emptyKey.size(1), emptyKey.size(1));
}

bool DenseBuckets::isReserved(const std::string &key) const {
  return key == keyAt(emptyKey, 0) || key == keyAt(deletedKey, 0);
}

std::int64_t DenseBuckets::probe(const Tensor &matrix, std::int64_t row, bool reuses) const {
  std::string key = keyAt(matrix, row);
  require(!isReserved(key), "the empty and deleted keys cannot be used");
  std::uint64_t bucket = hashOf(matrix.row(row));
  for (std::int64_t step = 0; step < keys.size(0); ++step) {
    bucket = (bucket + step) & (keys.size(0) - 1);
    std::string held = keyAt(keys, bucket);
    if (held == key || (reuses ? isReserved(held) : held == keyAt(emptyKey, 0)))
      return bucket;
  }
  fail("the table has no empty bucket");
}

std::vector<std::int64_t> DenseBuckets::find(const Tensor &wanted) const {
  std::vector<std::int64_t> buckets(wanted.size(0));
  for (auto [row, bucket] : llvm::enumerate(buckets)) {
    bucket = probe(wanted, row, /*reuses=*/false);
    if (isReserved(keyAt(keys, bucket)))
      bucket = -1;
  }
  return buckets;
}

void DenseBuckets::store(const Tensor &newKeys, const Tensor &newValues, bool skipsReserved) {
  for (std::int64_t row = 0; row < newKeys.size(0); ++row) {
    if (skipsReserved && isReserved(keyAt(newKeys, row)))
      continue;
    std::int64_t bucket = probe(newKeys, row, /*reuses=*/true);
    used += isReserved(keyAt(keys, bucket));
    copyRow(keys.row(bucket), newKeys.row(row));
    copyRow(values.row(bucket), newValues.row(row));
  }
}

void DenseBuckets::insert(const Tensor &newKeys, const Tensor &newValues) {
  std::int64_t count = keys.size(0);
  while (used + newKeys.size(0) > count * mostLoad) {
    count *= 2;
    requireRoom(machine, count, 1);
  }
  if (count != keys.size(0)) {
    auto [oldKeys, oldValues] = std::pair(keys, values);
    allocate(count);
    store(oldKeys, oldValues, /*skipsReserved=*/true);
  }
  store(newKeys, newValues, /*skipsReserved=*/false);
}

void DenseBuckets::remove(const Tensor &oldKeys) {
  for (std::int64_t row = 0; row < oldKeys.size(0); ++row)
    if (std::int64_t bucket = find(oldKeys.rows(row, 1)).front(); bucket >= 0) {
      copyRow(keys.row(bucket), deletedKey);
      --used;
    }
}

void DenseBuckets::adopt(const Tensor &newKeys, const Tensor &newValues) {
  keys = machine.copyOf(newKeys);
  values = machine.copyOf(newValues);
  used = 0;
  for (std::int64_t row = 0; row < keys.size(0); ++row)
    used += !isReserved(keyAt(keys, row));
}

} // namespace tftidy::backend
