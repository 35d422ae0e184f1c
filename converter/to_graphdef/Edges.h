#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::to_graphdef {

/// True unless all that the node does is to compute its outputs from its inputs.
bool hasEffect(const Node &node);

/// The edges that the nodes of one body get in a GraphDef.
///
/// The view has a control edge for each step of program order. Here only the order of effects is
/// kept, except where the other edges carry meaning too: in an island that waits for other nodes,
/// and so may be dead or in a loop, and in a body with refs, whose reads share a buffer.
class Edges {
public:
  explicit Edges(const Body &body);

  struct Incoming {
    llvm::SmallVector<const Value *, 4> data;
    llvm::SmallSetVector<const Node *, 4> controls;
    /// Outputs of a Switch that must be alive. A control edge from the Switch cannot say which.
    llvm::SmallSetVector<const Value *, 1> pivots;
  };

  Incoming into(const Node &node) const;

  /// False for a node that only MLIR needs.
  bool isWritten(const Node &node) const;

private:
  void orderSequence(llvm::ArrayRef<const Node *> nodes, bool keepsEveryStep);
  void findImplicitReads();
  void addFetched(const Node &fetch, Incoming &incoming) const;

  const Body &body;
  /// For a node whose controls are all replaced: the effect before it, or null.
  llvm::DenseMap<const Node *, const Node *> effectBefore;
  llvm::DenseMap<const Node *, llvm::SmallVector<const Value *, 0>> pivots;
  llvm::DenseSet<const Node *> implicitReads;
  /// The end of an executor graph, if the body returns straight after it.
  const Node *lastFetch = nullptr;
};

} // namespace tftidy::to_graphdef
