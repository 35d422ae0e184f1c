#pragma once

#include "ops/OpDef.h"

namespace tftidy::to_mlir {

inline bool rejectsRefs(const OpDef &op) { return op.semantics.rejectsRefsInMlir(); }
inline bool needsDefaults(const OpDef &op) { return op.has(Trait::ExplicitDefaults); }
inline bool needsSegmentSizes(const OpDef &op) { return op.has(Trait::SegmentSizes); }

} // namespace tftidy::to_mlir
