#pragma once

#include "backend/ops/host/Elements.h"

namespace tftidy::backend {

/// The buckets of a MutableDenseHashTable. A checkpoint holds them as they are, unused ones too, so
/// each key must be where TensorFlow puts it (kernels/lookup_table_op.cc).
class DenseBuckets {
public:
  /// `op` makes the table. Its inputs are the empty key and the deleted key.
  DenseBuckets(const OpKernelContext &op, DType valueType, std::int64_t valueWidth);

  std::int64_t size() const { return used; }
  /// The row of `values` for each key, or -1. Keys and values are matrices, with a row for each.
  std::vector<std::int64_t> find(const Tensor &wanted) const;
  void insert(const Tensor &newKeys, const Tensor &newValues);
  void remove(const Tensor &oldKeys);
  /// Takes what `keys` and `values` were in another table.
  void adopt(const Tensor &newKeys, const Tensor &newValues);

  Tensor keys;
  Tensor values;

private:
  void allocate(std::int64_t count);
  void store(const Tensor &newKeys, const Tensor &newValues, bool skipsReserved);
  std::string keyAt(const Tensor &matrix, std::int64_t row) const;
  bool isReserved(const std::string &key) const;
  /// The bucket that has the key, or else the first that is empty or, if `reuses`, deleted.
  std::int64_t probe(const Tensor &matrix, std::int64_t row, bool reuses) const;

  DeviceContext &machine;
  Tensor emptyKey;
  Tensor deletedKey;
  float mostLoad;
  std::int64_t used = 0;
};

} // namespace tftidy::backend
