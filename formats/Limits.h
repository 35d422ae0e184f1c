// The limits on input that docs/limits.md states.
#pragma once

#include <cstdint>

namespace tftidy::limits {

/// Protobuf neither writes nor reads a message that is larger.
constexpr std::uint64_t fileBytes = INT32_MAX;

/// A gzipped file may grow to `gzipFloorBytes`, or to `gzipRatio` times its size if that is more.
constexpr std::uint64_t gzipFloorBytes = std::uint64_t{64} << 20;
constexpr std::uint64_t gzipRatio = 200;

/// Messages within messages. Protobuf's binary parser, and so TensorFlow, stops at the same depth.
constexpr unsigned messageDepth = 100;

/// `TensorShape::MaxDimensions` in framework/tensor_shape.h.
constexpr int tensorRank = 254;
/// So that a tensor's size in bytes fits an int64, whatever its dtype.
constexpr std::int64_t tensorElements = INT64_MAX / 64;

/// Distinct unknown fields that are listed for one text file.
constexpr unsigned listedUnknownFields = 100;

} // namespace tftidy::limits
