#pragma once

#include "diagnostics/ModelDiff.h"

#include "llvm/Support/raw_ostream.h"

namespace tftidy {

void writeTextDiff(llvm::raw_ostream &os, const ModelDiff &diff, bool showAll);
void writeJsonDiff(llvm::raw_ostream &os, const ModelDiff &diff);

} // namespace tftidy
