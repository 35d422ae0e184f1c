#include "analyzer/placement/ClassAttribute.h"

#include "dialects/tfpb/Tfpb.h"

namespace tftidy {

constexpr llvm::StringLiteral targetPrefix = "loc:@";

llvm::StringRef plainClassOf(const Node &node) {
  return node.hasPlainClass ? mlir::cast<tfpb::NodeOp>(node.source).getPlainClass() : "";
}

mlir::DictionaryAttr allAttributesOf(const Node &node) {
  llvm::StringRef entry = plainClassOf(node);
  if (entry.empty())
    return node.attributes;
  mlir::Builder builder(node.attributes.getContext());
  mlir::NamedAttrList attributes = node.attributes;
  attributes.set("_class", builder.getStrArrayAttr(entry));
  return attributes.getDictionary(builder.getContext());
}

ClassAttribute ClassAttribute::of(const Node &node) {
  if (llvm::StringRef entry = plainClassOf(node); !entry.empty())
    return {.targets = {entry.drop_front(targetPrefix.size())}};
  ClassAttribute result;
  mlir::Attribute value = node.attributes.get("_class");
  if (!value || mlir::isa<mlir::UnitAttr>(value))
    return result;
  auto list = mlir::dyn_cast<mlir::ArrayAttr>(value);
  if (!list || !llvm::all_of(list, llvm::IsaPred<mlir::StringAttr>))
    return {.isMalformed = true};
  for (llvm::StringRef entry : list.getAsValueRange<mlir::StringAttr>()) {
    if (entry.consume_front(targetPrefix))
      result.targets.push_back(entry);
    else
      result.ignored.push_back(entry);
  }
  return result;
}

} // namespace tftidy
