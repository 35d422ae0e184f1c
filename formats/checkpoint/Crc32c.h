#pragma once

#include "llvm/ADT/StringRef.h"

#include <bit>
#include <cstdint>

namespace tftidy {

/// The CRC-32C of `data`, after that of the bytes before it.
std::uint32_t crc32c(llvm::StringRef data, std::uint32_t before = 0);

/// A checksum in the form that checkpoints store.
constexpr std::uint32_t maskedCrc(std::uint32_t crc) { return std::rotr(crc, 15) + 0xA282EAD8; }

} // namespace tftidy
