#pragma once

#include "analyzer/view/Graph.h"

namespace tftidy {

/// A function or region that a node runs, before it is known with what.
struct Callee {
  llvm::StringRef name;
  llvm::StringRef attribute;
  const Body *body = nullptr;
  /// A region's last `captureCount` arguments come from the node's inputs from `firstCapture` on.
  unsigned firstCapture = 0;
  unsigned captureCount = 0;
};

/// The functions that `node` names, with no body yet, in the order that its kind of call gives
/// them. For a nested symbol, `name` is the innermost one.
llvm::SmallVector<std::pair<Callee, mlir::SymbolRefAttr>, 0> namedCallees(const Node &node);

/// Works out how inputs, arguments, results and outputs correspond. `operandCount` leaves out the
/// inputs that are captures.
const Call *makeCall(const Node &node, unsigned operandCount, llvm::ArrayRef<Callee> callees,
                     llvm::BumpPtrAllocator &storage);

} // namespace tftidy
