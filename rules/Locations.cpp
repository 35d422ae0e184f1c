#include "rules/Locations.h"

#include "dialects/Locations.h"

namespace tftidy::rules {

ModelLocation locationOf(mlir::Operation *source, std::optional<llvm::StringRef> node) {
  ModelLocation place;
  if (node)
    place.node = node->str();
  if (mlir::FileLineColLoc point = sourcePointOf(source))
    place.position = {point.getLine(), point.getColumn()};
  return place;
}

ModelLocation locationOf(const Node &node) {
  ModelLocation place =
      locationOf(node.source, node.hasName ? std::optional(node.name) : std::nullopt);
  place.function = node.body->functionName;
  place.id = node.id;
  return place;
}

} // namespace tftidy::rules
