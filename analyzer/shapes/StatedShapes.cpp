#include "analyzer/shapes/StatedShapes.h"

namespace tftidy {

static Dims dimsOf(mlir::Type type) {
  auto ranked = mlir::dyn_cast<mlir::RankedTensorType>(type);
  return ranked && ranked.getRank() <= highestRank ? Dims(ranked.getShape()) : Dims();
}

const TensorFacts *StatedShapes::byType(const Value &value) {
  const TensorFacts *&facts = types[value.type];
  if (facts)
    return facts;
  InferredTensor stated{.shape = dimsOf(value.type)};
  for (mlir::TensorType subtype : tf_type::subtypesOf(value.type))
    stated.contents.push_back({dimsOf(subtype), nullptr});
  return facts = pool.intern(stated);
}

std::optional<llvm::ArrayRef<const TensorFacts *>> StatedShapes::byList(mlir::Attribute list) {
  auto entries = mlir::dyn_cast_if_present<mlir::ArrayAttr>(list);
  if (!entries)
    return std::nullopt;
  auto [known, isNew] = lists.try_emplace(list);
  if (!isNew)
    return known->second;
  llvm::SmallVector<const TensorFacts *> shapes;
  for (mlir::Attribute entry : entries) {
    tf_type::ShapeAttr shape = tf_type::asShapeAttr(entry);
    if (!shape)
      return std::nullopt;
    bool isRanked = shape.hasRank() && shape.getShape().size() <= highestRank;
    Dimensions sizes(isRanked ? shape.getShape() : llvm::ArrayRef<std::int64_t>());
    for (std::int64_t &size : sizes)
      size = size < 0 ? unknownSize : size;
    shapes.push_back(isRanked ? pool.intern(TensorFacts{.shape = sizes}) : pool.unknown());
  }
  return known->second = pool.keep(shapes);
}

std::optional<llvm::ArrayRef<const TensorFacts *>> StatedShapes::annotationOf(const Node &node) {
  return byList(node.attributes.get(outputShapesKey));
}

/// As `function_def_to_graph` in python/framework/function_def_to_graph.py.
const TensorFacts *StatedShapes::ofArgument(const Body &body, unsigned index) {
  const Node &argument = *body.arguments[index];
  // For a handle, some releases wrote the shape of its variable.
  if (argument.outputs.front().isResource())
    return pool.unknown();
  if (auto own = annotationOf(argument); own && !own->empty())
    return own->front();
  auto all = body.kind == BodyKind::Function
                 ? byList(body.source->getDiscardableAttr("_input_shapes"))
                 : std::nullopt;
  return all && index < all->size() ? (*all)[index] : pool.unknown();
}

} // namespace tftidy
