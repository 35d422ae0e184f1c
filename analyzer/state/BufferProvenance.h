#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// The way by which a handle, or a value that shares a ref variable's buffer, has come.
struct Provenance {
  /// The node that took the buffer from the ref; null if the value is still a ref or a handle.
  const Node *borrower = nullptr;
  /// The last Identity on the way, other than the variable's own `read`. People write one to keep
  /// the present value.
  const Node *snapshot = nullptr;
  /// True if it exists only in a branch that has asked whether the variable is initialised.
  bool isProbed = false;
};

class BufferProvenance {
public:
  explicit BufferProvenance(Analyses &analyses);

  const Provenance &of(const Value &value) const { return provenance[value]; }

private:
  ValueMap<Provenance> provenance;
};

/// The value that `value` is a copy of, through any Identity, Switch and Enter nodes close by.
const Value &lookThroughCopies(const Value &value);

/// True if `predicate` is whether some variable is initialised.
bool isProbe(const Value &predicate);

} // namespace tftidy
