// How a report spells what a graph computes.
#pragma once

#include "prover/terms/Side.h"

#include <string>

namespace tftidy::prover {

/// "'sum' = Add('x', the content of 'v')", with its control inputs.
std::string describe(const Node &node, const Side &side);
/// "'x'", "the content of 'v'" or "the constant 'two'".
std::string describe(const Symbol &symbol, const Value &value, const Side &side);

} // namespace tftidy::prover
