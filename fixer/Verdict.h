#pragma once

#include <cstdint>
#include <string>

namespace tftidy {

/// Whether a fix can be made, and whether it keeps the results.
struct FixVerdict {
  /// Ordered from best to worst.
  enum class Level : std::uint8_t { Safe, Unsafe, Refused };

  Level level = Level::Safe;
  /// What may change, or what stands in the way.
  std::string reason;
};

} // namespace tftidy
