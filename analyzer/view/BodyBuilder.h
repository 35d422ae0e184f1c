#pragma once

#include "analyzer/view/Calls.h"
#include "analyzer/view/Graph.h"
#include "analyzer/view/SlabAllocator.h"
#include "analyzer/view/Syntax.h"
#include "ops/OpTable.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy {

/// What the builders of one graph's bodies share.
struct GraphBuildState {
  /// A node whose call can be bound only once every function has been built.
  struct PendingCall {
    Node *node;
    unsigned operandCount;
    llvm::SmallVector<Callee, 2> regions;
  };

  GraphBuildState(Graph &graph, OpTable &ops) : graph(graph), ops(ops) {}

  Body &addBody(BodyKind kind, mlir::Operation *source);
  syntax::Form formOf(mlir::Operation *op);
  mlir::Type dtypeOf(mlir::Type type);
  /// The node of an op; for a `Sequence` or `Dataflow`, the one that ends it. Null if it has none.
  const Node *nodeOf(mlir::Operation *op) const;
  void setNodeOf(mlir::Operation *op, const Node &node);

  Graph &graph;
  OpTable &ops;
  SlabAllocator<Node> nodeRuns{graph.storage};
  SlabAllocator<Value> valueRuns{graph.storage};
  SlabAllocator<Input> inputRuns{graph.storage};
  SlabAllocator<const Node *> controlRuns{graph.storage};
  std::vector<Value *> values; ///< By id.
  std::vector<PendingCall> calls;
  llvm::DenseMap<mlir::Operation *, const Node *> nodeOfOp; ///< But for a `tfpb.node`.
  llvm::DenseMap<mlir::Value, Node *> nodeOfArgument;
  llvm::DenseMap<mlir::OperationName, syntax::Form> forms;
  llvm::DenseMap<mlir::Type, mlir::Type> dtypes;
};

/// Makes the nodes of one body, and then their edges, since a use may precede its definition.
class BodyBuilder {
public:
  BodyBuilder(Body &body, GraphBuildState &state)
      : body(body), state(state),
        noAttributes(mlir::DictionaryAttr::get(body.source->getContext())) {}

  void build(mlir::Region &region);

private:
  /// What the enclosing `Sequence` ops say about the ops inside.
  struct Scope {
    llvm::StringRef device;
    bool isInCluster = false;
    bool runsInOrder = false;
  };

  /// An edge that is not an operand of its node's op: from `after`, or else from `value`.
  struct Wait {
    Node *node;
    const Node *after;
    mlir::Value value;
  };

  /// The source of an edge. `after` must have run too: it ends the island that gives the value.
  struct Source {
    const Value *value = nullptr;
    const Node *after = nullptr;
  };

  Node &addNode(NodeKind kind, mlir::Operation *source, mlir::TypeRange outputTypes);
  void addArguments(mlir::Block &block);
  void addBlock(mlir::Block &block, Scope scope);
  void addOp(mlir::Operation *op, Scope scope);
  void addOpNode(NodeKind kind, mlir::Operation *op, Scope scope);
  void addInlined(mlir::Operation *op, Scope scope);
  void sequence(Node &node);

  Source resolve(mlir::Value value);
  void connect(Node &node, llvm::ArrayRef<Wait> waits);
  void addEdge(Source source);
  llvm::SmallVector<Callee, 2> buildRegions(Node &node);
  void addReference(mlir::Operation *op);

  Body &body;
  GraphBuildState &state;
  mlir::DictionaryAttr noAttributes;

  /// The nodes that have edges, in the order made, and their waits in the same order.
  std::vector<Node *> unconnected;
  std::vector<Wait> waits;
  std::vector<mlir::Operation *> references;
  /// What the next node waits for.
  const Node *previous = nullptr;
  llvm::SmallVector<mlir::Value> awaited;

  /// What this body takes from the ones around it.
  llvm::MapVector<const Value *, const Value *> captures;
  llvm::SmallVector<const Node *> outerControls;

  // Those of the node that is being connected.
  llvm::SmallVector<Input> inputs;
  llvm::SmallVector<const Node *> controls;
};

} // namespace tftidy
