#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/Support/raw_ostream.h"

#include <string>

namespace tftidy {

/// What an analysis says about a node, to be printed after it; empty for nothing.
using Annotator = llvm::function_ref<std::string(const Node &)>;

/// Prints each body with a line for each node: `y = Mul(x, split:1, ^init) : float32`. The form is
/// for tests and debugging, and may change.
void print(llvm::raw_ostream &os, const Graph &graph, Annotator annotate = nullptr);

/// The node's name in that form: its own, or `%ID` if it has none.
std::string labelOf(const Node &node);

} // namespace tftidy
