#pragma once

#include "analyzer/view/Graph.h"

namespace tftidy {

/// Says what `node`'s op wants at each of `inputs`, if they are as many as it takes. Where
/// attributes are not complete, as in MLIR, the inputs themselves settle lengths and dtypes.
void bindPorts(const Node &node, const SourceFormat &traits, llvm::MutableArrayRef<Input> inputs);

/// The same for the `Return` node of a function.
void bindResults(const OpDef &function, const Node &node, llvm::MutableArrayRef<Input> inputs);

/// How many data inputs `node` should have; nothing if that is unknown or if several will do.
std::optional<std::uint64_t> wantedInputCount(const Node &node, const SourceFormat &traits);

} // namespace tftidy
