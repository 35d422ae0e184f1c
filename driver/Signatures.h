#pragma once

#include "importers/Model.h"

#include <map>
#include <string>

namespace tftidy {

/// The tensors of a signature, by the keys under which its callers know them.
struct Signature {
  std::map<std::string, std::string> inputs;
  std::map<std::string, std::string> outputs;
};

/// Those of one meta graph of a protobuf model, by name.
std::map<std::string, Signature> signaturesOf(const ModelFile &file, std::size_t program);

} // namespace tftidy
