#include "analyzer/state/Resource.h"

namespace tftidy {

Contents Contents::declaredBy(const Node &declaration) {
  if (declaration.outputs.empty())
    return {};
  const Value &handle = declaration.outputs.front();
  llvm::ArrayRef<mlir::TensorType> subtypes = tf_type::subtypesOf(handle.type);
  mlir::Type held = handle.isRef() ? handle.type : nullptr;
  if (subtypes.size() == 1)
    held = subtypes.front();

  Contents contents;
  if (std::optional<int> number = held ? tf_type::dataTypeOf(held) : std::nullopt)
    contents.dtype = tf_type::dropRef(tf_type::typeOfDataType(held.getContext(), *number));
  else
    contents.dtype = declaration.typeAttribute("dtype");

  if (auto ranked = mlir::dyn_cast_if_present<mlir::RankedTensorType>(held)) {
    contents.shape = ranked.getShape();
  } else if (auto shape = tf_type::asShapeAttr(declaration.attribute("shape"));
             shape && shape.hasRank()) {
    // The oldest op has one spelling for a scalar and for an unknown shape.
    if (!declaration.is(ops::Variable) || !shape.getShape().empty())
      contents.shape = shape.getShape();
  }
  return contents;
}

} // namespace tftidy
