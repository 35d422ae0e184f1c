#pragma once

#include "ops/OpDef.h"

namespace tftidy {

/// Sets the `bufferUse` of each input that buffer_use.tsv lists. The op's schema must be set.
void addBufferUses(OpDef &op);

} // namespace tftidy
