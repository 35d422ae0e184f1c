// Moving ops of a draft into a function.
#pragma once

#include "upgrade/Draft.h"

#include <map>

namespace tftidy::upgrade {

/// A part of a graph, and how it is to become a function.
struct Region {
  std::vector<Op *> ops;
  /// The argument that stands for each tensor from outside. Control edges from there are dropped.
  std::map<Output, unsigned> arguments;
  std::vector<Output> results;

  bool isStateful() const;
  bool hasEffect() const;
};

/// The ops that `roots` need, as far back as `isInside` holds.
std::vector<Op *> opsNeededBy(llvm::ArrayRef<Op *> roots, llvm::function_ref<bool(Op &)> isInside);

/// Why the op cannot be in a function, as a clause; or "".
std::string obstacleOf(const Op &op);

/// Adds the function to the library, and names it in attribute `key` of `caller`.
void outline(Draft &draft, const Region &region, llvm::ArrayRef<TensorType> argumentTypes,
             Op &caller, llvm::StringRef key);

void setTypes(Op &op, llvm::StringRef key, llvm::ArrayRef<TensorType> types);
/// Sets the attributes that an `If` and a `While` have in common.
void finishCaller(Op &caller, llvm::ArrayRef<Op *> controls);

} // namespace tftidy::upgrade
