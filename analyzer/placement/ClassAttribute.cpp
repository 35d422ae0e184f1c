#include "analyzer/placement/ClassAttribute.h"

namespace tftidy {

ClassAttribute ClassAttribute::of(const Node &node) {
  ClassAttribute result;
  mlir::Attribute value = node.attributes.get("_class");
  if (!value || mlir::isa<mlir::UnitAttr>(value))
    return result;
  auto list = mlir::dyn_cast<mlir::ArrayAttr>(value);
  if (!list || !llvm::all_of(list, llvm::IsaPred<mlir::StringAttr>))
    return {.isMalformed = true};
  for (llvm::StringRef entry : list.getAsValueRange<mlir::StringAttr>()) {
    if (entry.consume_front("loc:@"))
      result.targets.push_back(entry);
    else
      result.ignored.push_back(entry);
  }
  return result;
}

} // namespace tftidy
