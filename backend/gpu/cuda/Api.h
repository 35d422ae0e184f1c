#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace tftidy::backend::cuda {

enum class Library : std::uint8_t { Driver, Blas, Dnn };
using Handle = struct Opaque *;
using DevicePointer = unsigned long long;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CONSTANT(name, theirs, value) constexpr int name = value;
#include "backend/gpu/cuda/Api.def"

struct Api {
  /// Sets the functions of `library` from `file`, which is never unloaded. Returns why it could
  /// not, or nothing.
  std::string load(Library library, const char *file);

#define FUNCTION(library, name, symbol, Result, ...) Result (*name)(__VA_ARGS__) = nullptr;
#include "backend/gpu/cuda/Api.def"
};

/// The libraries take addresses on the card as pointers.
inline void *asPointer(std::uint64_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace tftidy::backend::cuda
