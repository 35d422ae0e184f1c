#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/Support/Error.h"

namespace tftidy::to_mlir {

/// The results that the op of each node has. They are ranked where shape inference knows their
/// rank. A node whose op is unknown has the results that its users name.
class Outputs {
public:
  static llvm::Expected<Outputs> of(const Graph &graph);

  struct Result {
    const Node *node;
    unsigned index;
  };

  /// The result that `value` is. `value` may be that of a `NodeKind::Output`.
  Result resultOf(const Value &value) const;

  /// `attributes` are those of the node as MLIR spells them.
  llvm::SmallVector<mlir::Type> typesOf(const Node &node,
                                        const mlir::NamedAttrList &attributes) const;

  /// How a function names each result, such as "sum:0"; empty if the op table can tell.
  llvm::SmallVector<std::string, 0> namesOf(const Node &node) const;

private:
  struct Named {
    llvm::StringRef name;
    mlir::Type dtype;
  };

  explicit Outputs(const Graph &graph) : graph(&graph), inferred(graph) {}

  void inferShapes();
  /// The types, with only the shapes that the node's own attributes state.
  llvm::SmallVector<mlir::Type> statedTypesOf(const Node &node,
                                              const mlir::NamedAttrList &attributes) const;

  const Graph *graph;
  ValueMap<tf_type::ShapeAttr> inferred; ///< Null for an unknown rank.
  llvm::DenseMap<const Node *, std::vector<Named>> namedByUsers;
  llvm::DenseMap<const Node *, unsigned> indexOfOutput;
};

} // namespace tftidy::to_mlir
