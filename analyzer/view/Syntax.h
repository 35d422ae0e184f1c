// How each dialect spells a graph. This is all that the view's builder knows about dialects.
#pragma once

#include "mlir/IR/Operation.h"

#include <cstdint>
#include <optional>

namespace tftidy::syntax {

/// What an op turns into in the view.
enum class Form : std::uint8_t {
  Node,
  Module,
  Graph,      ///< A top-level body.
  Function,   ///< A body with a name.
  Sequence,   ///< Holds ops that run in order, in its place: an island, a cluster, a launch.
  Dataflow,   ///< Holds ops that run as their edges allow, in its place: an executor graph.
  Terminator, ///< Gives the results of the region that it ends.
  Argument,   ///< An argument, where that is an op.
  Output,     ///< See `NodeKind::Output`.
  Missing,    ///< See `NodeKind::Missing`.
  Reference,  ///< See `Reference`.
  Ignored,    ///< Is no part of any body.
};

Form formOf(mlir::OperationName name);

/// True for the types of edges that carry no tensor.
bool isControl(mlir::Type type);

/// True if the ops in the regions of `owner` are ordered by their edges alone.
bool holdsDataflow(mlir::Operation *owner);

struct NodeSpelling {
  llvm::StringRef opName; ///< As in a GraphDef, where the op has a counterpart there.
  std::optional<llvm::StringRef> name;
  llvm::StringRef device;
  mlir::DictionaryAttr attributes;
  bool hasPlainClass = false;
};

NodeSpelling spellingOf(mlir::Operation *op);

/// The inputs of the node that `op` stands for. Those of a NextIteration are on its other half.
mlir::OperandRange inputsOf(mlir::Operation *op);

llvm::StringRef symbolNameOf(mlir::Operation *op);

/// The device that a launch gives to the ops inside it; empty for any other op.
llvm::StringRef launchDeviceOf(mlir::Operation *op);
bool isCluster(mlir::Operation *op);
/// How often the region of a `tf_device.replicate` runs; nothing for any other op.
std::optional<unsigned> replicaCountOf(mlir::Operation *op);

} // namespace tftidy::syntax
