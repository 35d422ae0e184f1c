#pragma once

#include "prover/Correspondence.h"
#include "prover/Obligation.h"

#include "mlir/IR/BuiltinOps.h"

namespace tftidy::prover {

/// Compares what surrounds the graphs, apart from the nodes that it names: the keys, dtypes and
/// shapes of signatures, the checkpoint keys of variables, assets and the object graph.
Outcome compareDeclarations(Correspondence &proof);

/// Compares the ops of two MLIR modules that are neither graphs nor functions, such as the global
/// tensors of a SavedModel.
Outcome compareGlobals(Correspondence &proof, mlir::ModuleOp original, mlir::ModuleOp fixed);

} // namespace tftidy::prover
