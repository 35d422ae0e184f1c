// Made-up `Example` records, for the inputs that a graph parses.
#pragma once

#include "analyzer/view/Graph.h"

#include <string>

namespace tftidy::backend {

/// The ParseExample that takes the tensor as its records, or null.
const Node *parserOf(const Value &value);

/// A serialised record with every feature that `parser` asks for by a constant key.
std::string makeRecord(const Node &parser, std::uint64_t seed);

} // namespace tftidy::backend
