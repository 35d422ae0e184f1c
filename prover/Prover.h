// Proves that two programs mean the same, for all inputs and states. docs/proving.md has the
// argument.
#pragma once

#include "analyzer/Analyses.h"
#include "diagnostics/Proof.h"
#include "ops/OpTable.h"

#include "mlir/IR/BuiltinOps.h"

namespace tftidy::prover {

/// A program, and the view of it that `analyses` has.
struct Program {
  mlir::ModuleOp module;
  OpTable &ops;
  Analyses &analyses;
};

/// Leaves the names of the files empty.
Proof prove(const Program &original, const Program &fixed);

} // namespace tftidy::prover
