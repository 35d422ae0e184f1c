#include "rules/Places.h"

#include "dialects/Locations.h"

namespace tftidy::rules {

Place placeOf(mlir::Operation *source, std::optional<llvm::StringRef> node) {
  Place place;
  if (node)
    place.node = node->str();
  if (mlir::FileLineColLoc point = sourcePointOf(source))
    place.position = {point.getLine(), point.getColumn()};
  return place;
}

Place placeOf(const Node &node) {
  Place place = placeOf(node.source, node.hasName ? std::optional(node.name) : std::nullopt);
  place.function = node.body->functionName;
  place.id = node.id;
  return place;
}

} // namespace tftidy::rules
