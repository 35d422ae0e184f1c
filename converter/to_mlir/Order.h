#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/Support/Error.h"

namespace tftidy::to_mlir {

/// The nodes of each body, as near to the file's order as lets each come after its inputs, but for
/// those of a NextIteration. Refuses a graph whose edges MLIR cannot spell.
llvm::Expected<BodyMap<std::vector<const Node *>>> orderNodes(const Graph &graph);

} // namespace tftidy::to_mlir
