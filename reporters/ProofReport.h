#pragma once

#include "diagnostics/Proof.h"

#include "llvm/Support/raw_ostream.h"

namespace tftidy {

/// The verdict, and then the assumptions or the gap.
void writeTextProof(llvm::raw_ostream &os, const Proof &proof);
/// For the summary of `fix`: one line if it holds, and otherwise the gap as well.
void writeProofSummary(llvm::raw_ostream &os, const Proof &proof);
/// One object, with no line break after it.
void writeJsonProof(llvm::raw_ostream &os, const Proof &proof);

} // namespace tftidy
