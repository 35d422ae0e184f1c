#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"

#include <utility>

namespace tftidy {

/// Hands out parts of runs that hold only `T`s. A pass over objects of one kind is then a pass over
/// adjacent memory.
template <typename T>
class Runs {
public:
  explicit Runs(llvm::BumpPtrAllocator &storage) : storage(storage) {}

  /// The objects are not constructed.
  T *allocate(std::size_t count) {
    if (count > runLength)
      return storage.Allocate<T>(count);
    if (count > spare.size()) {
      runLength = std::min(2 * runLength, longestRun);
      spare = {storage.Allocate<T>(runLength), runLength};
    }
    return std::exchange(spare, spare.drop_front(count)).data();
  }

  llvm::ArrayRef<T> copy(llvm::ArrayRef<T> items) {
    T *first = allocate(items.size());
    return {first, llvm::uninitialized_copy(items, first)};
  }

private:
  static constexpr std::size_t longestRun = 8192;

  llvm::BumpPtrAllocator &storage;
  std::size_t runLength = 16;
  llvm::MutableArrayRef<T> spare;
};

} // namespace tftidy
