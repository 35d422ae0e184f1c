#pragma once

#include "diagnostics/Inspection.h"

#include "llvm/Support/raw_ostream.h"

namespace tftidy {

/// An `<svg>` element for the HTML report, whose style sheet and arrowhead it relies on. The first
/// node is marked as the one that the finding is at.
void writeSvg(llvm::raw_ostream &os, const Neighbourhood &drawing);

} // namespace tftidy
