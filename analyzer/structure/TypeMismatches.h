#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The edges whose tensor is not of the type that their user wants.
class TypeMismatches {
public:
  enum class Kind : std::uint8_t {
    Dtype,       ///< A value of another dtype.
    RefDtype,    ///< A ref of another dtype.
    ValueForRef, ///< A value where a ref is wanted.
    Resource,    ///< A resource handle where something else is wanted, or the reverse.
  };

  /// One tensor, and all the inputs whose type it lacks in one way.
  struct TypeMismatch {
    Kind kind;
    const Value *value;
    llvm::SmallVector<Use, 1> uses;
  };

  using Misfit = TypeMismatch; ///< Its name in 0.1.0.

  explicit TypeMismatches(Analyses &analyses);

  auto of(Kind kind) const {
    return llvm::make_filter_range(mismatches,
                                   [kind](const TypeMismatch &m) { return m.kind == kind; });
  }

private:
  std::vector<TypeMismatch> mismatches;
};

} // namespace tftidy
