#pragma once

#include "ops/shapes/InferenceContext.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"

namespace tftidy {

/// Keeps one copy of each `TensorFacts`, so that equal facts are equal pointers.
class FactsPool {
public:
  FactsPool() : nothing(intern(TensorFacts())) {}

  const TensorFacts *unknown() const { return nothing; }
  const TensorFacts *intern(const TensorFacts &facts);
  const TensorFacts *intern(const InferredTensor &inferred);

  /// What holds for a tensor that may be either.
  const TensorFacts *relax(const TensorFacts *first, const TensorFacts *second);
  /// All that either knows; null if no tensor can have both shapes.
  const TensorFacts *refine(const TensorFacts *first, const TensorFacts *second);
  const TensorFacts *withoutValue(const TensorFacts *facts);

  /// A copy that lives as long as the pool.
  llvm::ArrayRef<const TensorFacts *> keep(llvm::ArrayRef<const TensorFacts *> list) {
    return list.copy(storage);
  }

private:
  struct ByContent : llvm::DenseMapInfo<const TensorFacts *> {
    static unsigned getHashValue(const TensorFacts *facts);
    static bool isEqual(const TensorFacts *first, const TensorFacts *second);
  };

  PartialShapeRef keep(PartialShapeRef sizes);

  llvm::BumpPtrAllocator storage;
  llvm::DenseSet<const TensorFacts *, ByContent> known;
  const TensorFacts *nothing;
};

} // namespace tftidy
