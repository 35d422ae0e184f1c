#pragma once

#include "backend/scenario/NameResolver.h"

namespace tftidy::backend {

/// What the user says of one input of the generated steps.
struct InputHint {
  std::string name; ///< Of a tensor, or a key of a signature.
  /// With -1 for each size that is left open.
  Shape shape;
  /// If set, the value in every round.
  Tensor value = {};
};

/// By the tensors that they name. Throws, as `Machine`, if one names none or does not suit it.
llvm::DenseMap<const Value *, InputHint> resolveHints(llvm::ArrayRef<InputHint> hints,
                                                      const NameResolver &resolver);

} // namespace tftidy::backend
