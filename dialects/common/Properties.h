// In TensorFlow's dialects `<{...}>` and `{...}` mean the same. An ODS op would drop each property
// that it does not declare, so ours hold the whole of `<{...}>` until `mergeProperties` moves it.
#pragma once

#include "mlir/IR/OpDefinition.h"

#include <optional>

namespace tftidy {

struct WrittenProperties {
  mlir::Attribute value;

  bool operator==(const WrittenProperties &) const = default;
};

// `mlir::Op` finds these three by argument-dependent lookup.
mlir::LogicalResult
setPropertiesFromAttribute(WrittenProperties &properties, mlir::Attribute value,
                           llvm::function_ref<mlir::InFlightDiagnostic()> emitError);
inline mlir::Attribute getPropertiesAsAttribute(mlir::MLIRContext *,
                                                const WrittenProperties &properties) {
  return properties.value;
}
inline llvm::hash_code computeHash(const WrittenProperties &properties) {
  return hash_value(properties.value);
}

/// Marks an op that holds `WrittenProperties`, and tells MLIR that no attribute lives in them.
template <typename Op>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): `mlir::Op` constructs its traits.
struct KeepsProperties : mlir::OpTrait::TraitBase<Op, KeepsProperties> {
  static std::optional<mlir::Attribute>
  getInherentAttr(mlir::MLIRContext *, const WrittenProperties &, llvm::StringRef) {
    return std::nullopt;
  }
  static void setInherentAttr(WrittenProperties &, llvm::StringRef, mlir::Attribute) {}
  static void populateInherentAttrs(mlir::MLIRContext *, const WrittenProperties &,
                                    mlir::NamedAttrList &) {}
  static mlir::LogicalResult verifyInherentAttrs(mlir::OperationName, mlir::NamedAttrList &,
                                                 llvm::function_ref<mlir::InFlightDiagnostic()>) {
    return mlir::success();
  }
};

/// Moves the `<{...}>` of one of our ops, or of an unregistered op, into its attribute dictionary.
/// If a key is in both, the property wins, as it does in TensorFlow.
void mergeProperties(mlir::Operation *op);

} // namespace tftidy
