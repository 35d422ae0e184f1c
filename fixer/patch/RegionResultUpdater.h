#pragma once

#include "llvm/ADT/MapVector.h"
#include "mlir/IR/Operation.h"

#include <map>

namespace tftidy {

/// A value that is made inside an island, cluster or executor graph reaches users outside through
/// a result of that op. This lets an editor ignore that: it may wire an op straight to the inner
/// value, and `finish` then makes the results match.
class RegionResultUpdater {
public:
  /// Wires the outside users of `value` straight to it, as it is about to change or go.
  void unthread(mlir::Value value);
  /// Notes that `value`, which must stay until `finish`, may have users that cannot see it.
  void expose(mlir::Value value);

  void finish();

private:
  /// The results that no longer give anything.
  using FreeSlots = llvm::SmallVector<unsigned, 1>;

  FreeSlots &enlist(mlir::Operation *container);
  void rebuild(mlir::Operation *container, FreeSlots freeSlots);

  /// By depth, the deepest first.
  std::map<unsigned, llvm::MapVector<mlir::Operation *, FreeSlots>, std::greater<>> containers;
};

} // namespace tftidy
