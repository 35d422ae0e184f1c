// A large graph is far larger than the processor's caches, and a loop that does real work on each
// node waits for memory most of the time, unless it asks for what it needs in advance.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tftidy {

/// About the size of a `tfpb.node`, with its properties and operands.
inline constexpr std::size_t usualOpSize = 256;

/// Starts to load `size` bytes, from `gap` after `start`. They need not exist.
inline void prefetch(const void *start, std::size_t size = 1, std::size_t gap = 0) {
  constexpr std::size_t cacheLine = 64;
  for (std::size_t offset = gap; offset < gap + size; offset += cacheLine)
    __builtin_prefetch(std::bit_cast<const void *>(std::bit_cast<std::uintptr_t>(start) + offset));
}

/// For objects of about `size` that were allocated one after another, and are visited in that
/// order.
inline void prefetchFollowing(const void *object, std::size_t size) {
  constexpr std::size_t distance = 12;
  prefetch(object, size, distance * size);
}

/// `items`, as a range that calls each of `stages` with an item that is yet to come. The first
/// looks furthest ahead, so each may use what the one before has loaded.
template <typename T, typename... Stages>
auto withStages(llvm::ArrayRef<T> items, Stages... stages) {
  constexpr std::ptrdiff_t spacing = 8;
  return llvm::map_range(llvm::make_pointer_range(items), [=](const T *item) -> const T & {
    std::ptrdiff_t distance = spacing * (sizeof...(Stages) + 1);
    if (items.end() - item >= distance)
      (stages(item[distance -= spacing]), ...);
    return *item;
  });
}

} // namespace tftidy
