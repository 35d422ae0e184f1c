#include "analyzer/state/Resource.h"

#include "tensor/DeclaredShape.h"

namespace tftidy {

HandleData HandleData::declaredBy(const Node &declaration) {
  if (declaration.outputs.empty())
    return {};
  const Value &handle = declaration.outputs.front();
  llvm::ArrayRef<mlir::TensorType> subtypes = tf_type::subtypesOf(handle.type);
  mlir::Type held = handle.isRef() ? handle.type : nullptr;
  if (subtypes.size() == 1)
    held = subtypes.front();

  HandleData contents;
  if (std::optional<int> number = held ? tf_type::dataTypeOf(held) : std::nullopt)
    contents.dtype = tf_type::dropRef(tf_type::typeOfDataType(held.getContext(), *number));
  else
    contents.dtype = declaration.typeAttribute("dtype");

  if (auto ranked = mlir::dyn_cast_if_present<mlir::RankedTensorType>(held))
    contents.shape = ranked.getShape();
  else
    contents.shape =
        declaredShape(declaration.op->name, declaration.attribute("shape"), /*versions=*/nullptr);
  return contents;
}

} // namespace tftidy
