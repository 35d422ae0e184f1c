#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace tftidy {

/// Ordered from least to most severe.
enum class Severity : std::uint8_t {
  Note,    ///< Worth knowing; also says what could not be analysed.
  Warning, ///< It runs, but may not do what it seems to, or uses a deprecated feature.
  Error,   ///< TensorFlow refuses to load, place or run it.
};

llvm::StringRef toString(Severity severity);
std::optional<Severity> parseSeverity(llvm::StringRef name);

} // namespace tftidy
