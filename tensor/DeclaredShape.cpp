#include "tensor/DeclaredShape.h"

#include "dialects/OpNames.h"
#include "dialects/tf_type/DataType.h"

namespace tftidy {

constexpr int firstVersionWithScalarPlaceholders = 22;

PartialShapeRef declaredShape(llvm::StringRef op, mlir::Attribute shape,
                              tf_type::VersionAttr versions) {
  tf_type::ShapeAttr declared = shape ? tf_type::asShapeAttr(shape) : nullptr;
  if (!declared || !declared.hasRank())
    return std::nullopt;
  bool isOldGraph = !versions || versions.getProducer() < firstVersionWithScalarPlaceholders;
  if (declared.getShape().empty() &&
      (op == ops::Variable || (op == ops::Placeholder && isOldGraph)))
    return std::nullopt;
  return declared.getShape();
}

} // namespace tftidy
