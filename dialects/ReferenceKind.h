#pragma once

#include <cstdint>

namespace tftidy {

/// The ways in which the rest of a meta graph can name a node or a tensor.
enum class ReferenceKind : std::uint8_t {
  SignatureInput,
  SignatureOutput,
  SaverFilename,
  SaverSave,
  SaverRestore,
  Asset,
  CollectionEntry, ///< An element of a list of nodes, such as "train_op".
  CollectionField, ///< Part of a message in a collection, such as a variable's initialiser.
};

} // namespace tftidy
