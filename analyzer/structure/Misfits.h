#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The edges whose tensor is not of the type that their user wants.
class Misfits {
public:
  enum class Kind : std::uint8_t {
    Dtype,       ///< A value of another dtype.
    RefDtype,    ///< A ref of another dtype.
    ValueForRef, ///< A value where a ref is wanted.
    Resource,    ///< A resource handle where something else is wanted, or the reverse.
  };

  /// One tensor, and all the inputs that it misfits in one way.
  struct Misfit {
    Kind kind;
    const Value *value;
    llvm::SmallVector<Use, 1> uses;
  };

  explicit Misfits(Analyses &analyses);

  auto of(Kind kind) const {
    return llvm::make_filter_range(misfits, [kind](const Misfit &m) { return m.kind == kind; });
  }

private:
  std::vector<Misfit> misfits;
};

} // namespace tftidy
