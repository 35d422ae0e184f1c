#pragma once

#include "formats/ModelFile.h"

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

/// Those of one meta graph of a protobuf model, by name.
Signatures signaturesOf(const ModelFile &file, std::size_t program);

} // namespace tftidy::backend
