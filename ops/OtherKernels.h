// The ways of running an op that `OpDef::kernels` leaves out.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace tftidy {

/// True if XLA can compile the op, for some dtypes. `scripts/generate_xla_table.py` lists them.
bool hasXlaKernel(llvm::StringRef op);
/// True if TensorFlow hands the op to oneDNN, on a CPU for which that is turned on.
bool hasOneDnnKernel(llvm::StringRef op);
/// True if the op needs no kernel for a CPU or a GPU: it is for a compiler or another kind of
/// device, or a pass replaces it before placement.
bool needsNoKernel(llvm::StringRef op);

} // namespace tftidy
