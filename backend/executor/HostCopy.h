// Copies that need no kernel: of strings and handles, of a few elements, or of whole rows.
#pragma once

#include "backend/lowering/Launch.h"

namespace tftidy::backend {

/// `launch` has one input and one output, of one dtype.
void copyOnHost(const Launch &launch);
/// True if a kernel would be no faster, or would take longer to compile than to run.
bool suitsHostCopy(const Launch &launch);

} // namespace tftidy::backend
