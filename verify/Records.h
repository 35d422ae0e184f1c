// Generated `Example` records, for the inputs that a graph parses.
#pragma once

#include "analyzer/view/Graph.h"

#include <string>

namespace tftidy::backend {

/// The ParseExample that takes the tensor as its records, or null.
const Node *parserOf(const Value &value);

/// A serialised record with every feature that `parser` asks for by a constant key.
std::string makeRecord(const Node &parser, std::uint64_t seed);
/// The same, where each string is one of `words`, if there are any.
std::string makeRecord(const Node &parser, std::uint64_t seed, llvm::ArrayRef<std::string> words);

} // namespace tftidy::backend
