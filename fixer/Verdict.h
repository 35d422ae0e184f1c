#pragma once

#include <cstdint>
#include <string>

namespace tftidy {

/// Whether a repair can be made.
struct Verdict {
  /// Ordered from best to worst.
  enum class Level : std::uint8_t { Safe, Unsafe, Refused };

  Level level = Level::Safe;
  /// What may change, or what stands in the way.
  std::string reason;
};

} // namespace tftidy
