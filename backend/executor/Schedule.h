#pragma once

#include "backend/executor/Plan.h"

namespace tftidy::backend {

/// Picks one of the orders that a graph's edges allow. Where they allow more than one result, this
/// decides which is seen.
struct Schedule {
  enum class Kind : std::uint8_t {
    /// A change of state waits until nothing else can run. Changes go in the order of the file.
    ReadsFirst,
    /// A look at a variable waits until nothing else can run. Changes go in the reverse order.
    WritesFirst,
  };

  /// Nothing if the item may run at once. Else it waits for all items of lower rank.
  std::optional<std::int64_t> holdBack(const Plan::Item &item, llvm::ArrayRef<Tensor> inputs) const;

  Kind kind = Kind::ReadsFirst;
  /// If set, this node waits for longest of all.
  const Node *last = nullptr;
};

} // namespace tftidy::backend
