#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"

#include <utility>

namespace tftidy {

/// Hands out parts of slabs that hold only `T`s. A pass over objects of one kind is then a pass
/// over adjacent memory.
template <typename T>
class SlabAllocator {
public:
  explicit SlabAllocator(llvm::BumpPtrAllocator &storage) : storage(storage) {}

  /// The objects are not constructed.
  T *allocate(std::size_t count) {
    if (count > slabLength)
      return storage.Allocate<T>(count);
    if (count > spare.size()) {
      slabLength = std::min(2 * slabLength, longestSlab);
      spare = {storage.Allocate<T>(slabLength), slabLength};
    }
    return std::exchange(spare, spare.drop_front(count)).data();
  }

  llvm::ArrayRef<T> copy(llvm::ArrayRef<T> items) {
    T *first = allocate(items.size());
    return {first, llvm::uninitialized_copy(items, first)};
  }

private:
  static constexpr std::size_t longestSlab = 8192;

  llvm::BumpPtrAllocator &storage;
  std::size_t slabLength = 16;
  llvm::MutableArrayRef<T> spare;
};

} // namespace tftidy
