#pragma once

#include "backend/ops/host/Elements.h"

namespace tftidy::backend {

/// Collects a sparse tensor whose last axis holds lists, such as the words of each sentence.
class SparseLists {
public:
  SparseLists(const DeviceContext &machine, DType dtype)
      : values(machine, dtype), indices(machine, DType::I64) {}

  /// Ends the list at `place`, which is what was added to `values` since the last one ended.
  void endList(llvm::ArrayRef<std::int64_t> place) {
    for (std::int64_t position = 0; ended < values.count(); ++ended, ++position) {
      for (std::int64_t coordinate : place)
        indices.addNumber(coordinate);
      indices.addNumber(position);
      longest = std::max(longest, position + 1);
    }
  }

  /// Sets the indices, the values and the shape as three outputs from `first` on, `step` apart.
  /// `places` is the shape without its last axis.
  void setOutputs(OpKernelContext &op, const Shape &places, int first = 0, int step = 1) {
    op.setOutput(first, indices.finish({ended, places.rank() + 1}));
    op.setOutput(first + step, values.finish());
    op.setOutput(first + (2 * step), Tensor::ofInts(DType::I64, places + Shape{longest}));
  }

  TensorBuilder values;

private:
  TensorBuilder indices;
  std::int64_t ended = 0;
  std::int64_t longest = 0;
};

} // namespace tftidy::backend
