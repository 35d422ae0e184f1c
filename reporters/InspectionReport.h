// The forms in which `inspect` shows what the analyses found.
#pragma once

#include "diagnostics/Inspection.h"

#include "llvm/Support/raw_ostream.h"

namespace tftidy {

/// Long lists are cut short unless `showAll` is set.
void writeInspectionText(llvm::raw_ostream &os, const Inspection &inspection, bool showAll);
void writeInspectionJson(llvm::raw_ostream &os, const Inspection &inspection);

/// For Graphviz.
void writeDot(llvm::raw_ostream &os, const Neighbourhood &drawing);

} // namespace tftidy
