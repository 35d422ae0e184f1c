#pragma once

#include "model/MetaGraph.h"

#include <map>
#include <string>

namespace tftidy::backend {

/// The tensors of a signature, by the keys under which its callers know them.
struct Signature {
  std::map<std::string, std::string> inputs;
  std::map<std::string, std::string> outputs;
  /// All that a caller relies on, as text: "the shape of input 'x'" is "[?, 3]", and so on.
  std::map<std::string, std::string> interface;
};

using Signatures = std::map<std::string, Signature>;

/// By name.
Signatures signaturesOf(const model::MetaGraph &metaGraph);

} // namespace tftidy::backend
