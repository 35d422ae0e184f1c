// Writes the index of a checkpoint around any block, so that its checksums let the reader in.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace tftidy::fuzz {

std::string varint(std::uint64_t value);

/// One entry of a block. Its key starts with `shared` bytes of the key before.
std::string record(const std::string &key, const std::string &value, std::size_t shared = 0);

/// A table whose directory lists its one block `listings` times.
std::string tableAround(llvm::StringRef block, bool isCompressed = false, int listings = 1);

} // namespace tftidy::fuzz
