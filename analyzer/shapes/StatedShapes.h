// The shapes that a file states, beside those that follow from its ops.
#pragma once

#include "analyzer/shapes/FactsPool.h"
#include "analyzer/view/Graph.h"

namespace tftidy {

constexpr llvm::StringLiteral outputShapesKey = "_output_shapes";

class StatedShapes {
public:
  explicit StatedShapes(FactsPool &pool) : pool(pool) {}

  /// What the MLIR type of the value says.
  const TensorFacts *byType(const Value &value);
  /// The entries of the node's `_output_shapes`; nothing if it has no such list of shapes.
  std::optional<llvm::ArrayRef<const TensorFacts *>> annotationOf(const Node &node);
  /// What Python takes for argument `index` when it builds the function by itself.
  const TensorFacts *ofArgument(const Body &body, unsigned index);

private:
  std::optional<llvm::ArrayRef<const TensorFacts *>> byList(mlir::Attribute list);

  FactsPool &pool;
  llvm::DenseMap<mlir::Type, const TensorFacts *> types;
  llvm::DenseMap<mlir::Attribute, std::optional<llvm::ArrayRef<const TensorFacts *>>> lists;
};

} // namespace tftidy
