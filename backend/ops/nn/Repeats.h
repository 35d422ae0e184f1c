#pragma once

#include "backend/executor/DeviceContext.h"

namespace tftidy::backend {

/// The examples of a batch that are bit for bit the same, so that work on them can be done once.
class Repeats {
public:
  /// Nothing unless at least half of the batch repeats.
  static std::optional<Repeats> find(const Tensor &batch);

  std::int64_t distinctCount() const { return firsts.count(); }
  /// Each takes a tensor with a row for each example, and gives one for each that is distinct.
  Tensor firstOfEach(DeviceContext &machine, const Tensor &batch) const;
  Tensor sumOfEach(DeviceContext &machine, const Tensor &batch) const;
  /// The other way.
  Tensor spread(DeviceContext &machine, const Tensor &distinct) const;

private:
  Tensor firsts;
  Tensor groups; ///< For each example, which of `firsts` it is.
};

} // namespace tftidy::backend
