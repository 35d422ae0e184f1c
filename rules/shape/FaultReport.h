// How the rules of this family, and `ref-shape-mismatch`, word a fault of a shape function.
#pragma once

#include "analyzer/shapes/ShapeFaults.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// True for an op that gives a variable a whole new value. `ref-shape-mismatch` reports those.
bool assignsWholeValue(const Node &node);

/// What follows the node's name in a sentence about the fault. `traces` may be empty.
std::string describe(const ShapeFault &fault, llvm::ArrayRef<NodeFault::Trace> traces = {});

/// Adds a note on where the size or shape `what` comes from.
void noteOrigin(FindingBuilder &finding, llvm::StringRef what, const SizePlace &origin);

/// Reports the faults that `isOwn` accepts. Those that go back to one size are one finding.
void reportFaults(RuleContext &context, llvm::function_ref<bool(const NodeFault &)> isOwn);

} // namespace tftidy::rules
