// The rules that one op or one attribute can break by itself.

#include "dialects/tf_saved_model/TfSavedModel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tftidy::tf_saved_model {
namespace {

InFlightDiagnostic badAttribute(Operation *op, NamedAttribute attribute) {
  return op->emitError("'") << attribute.getName().getValue() << "' ";
}

LogicalResult verifyExportedNames(Operation *op, NamedAttribute attribute) {
  if (!isa<func::FuncOp, GlobalTensorOp>(op))
    return badAttribute(op, attribute) << "belongs on a function or a global tensor";
  auto names = dyn_cast<ArrayAttr>(attribute.getValue());
  if (!names || !llvm::all_of(names, llvm::IsaPred<StringAttr>))
    return badAttribute(op, attribute) << "must be a list of strings";
  if (!op->getParentOp()->hasAttr(semanticsKey))
    return badAttribute(op, attribute) << "needs '" << semanticsKey << "' on the enclosing module";
  return success();
}

LogicalResult verifyInitializerType(Operation *op, NamedAttribute attribute) {
  if (!isa<func::FuncOp>(op))
    return badAttribute(op, attribute) << "belongs on a function";
  auto type = dyn_cast<StringAttr>(attribute.getValue());
  if (!type || (type != "restore_op" && type != "init_op"))
    return badAttribute(op, attribute) << R"(must be "restore_op" or "init_op")";
  return success();
}

LogicalResult verifyIndexPath(Operation *op, NamedAttribute attribute) {
  auto isStep = [](Attribute step) {
    auto index = dyn_cast<IntegerAttr>(step);
    return index ? index.getValue().getBitWidth() == 64 : isa<StringAttr>(step);
  };
  auto path = dyn_cast<ArrayAttr>(attribute.getValue());
  if (!path || !llvm::all_of(path, isStep))
    return badAttribute(op, attribute) << "must be a list of strings and 64-bit integers";
  return success();
}

} // namespace

LogicalResult GlobalTensorOp::verify() {
  auto type = cast<TensorType>(getType());
  if (TypedAttr value = getValueAttr();
      value &&
      (!isa<TensorType>(value.getType()) || failed(verifyCompatibleShape(type, value.getType()))))
    return emitOpError("has the type ") << type << ", but a value of " << value.getType();
  if (!getIsMutable() && !type.hasStaticShape())
    return emitOpError("is not mutable, so it needs a static shape, not ") << type;
  return success();
}

LogicalResult SessionInitializerOp::verifySymbolUses(SymbolTableCollection &symbols) {
  for (auto name : getInitializers().getAsRange<FlatSymbolRefAttr>()) {
    auto function = symbols.lookupNearestSymbolFrom<func::FuncOp>(*this, name);
    if (!function)
      return emitOpError("names ") << name << ", but there is no such function";
    if (function.getNumResults() != 0)
      return emitOpError("names ") << name << ", but an initializer cannot have results";
    if (exportedNamesOf(function).size() != 1)
      return emitOpError("names ")
             << name << ", but an initializer needs exactly one exported name";
  }
  return success();
}

LogicalResult TfSavedModelDialect::verifyOperationAttribute(Operation *op,
                                                            NamedAttribute attribute) {
  StringRef key = attribute.getName();
  if (key == exportedNamesKey)
    return verifyExportedNames(op, attribute);
  if (key == initializerTypeKey)
    return verifyInitializerType(op, attribute);
  if (key == semanticsKey && !isa<ModuleOp>(op))
    return badAttribute(op, attribute) << "belongs on a module";
  if (key != semanticsKey && key != underConstructionKey)
    return badAttribute(op, attribute) << "is not an attribute that an op can have";
  return success();
}

LogicalResult TfSavedModelDialect::verifyRegionArgAttribute(Operation *op, unsigned, unsigned,
                                                            NamedAttribute attribute) {
  if (attribute.getName() == indexPathKey)
    return verifyIndexPath(op, attribute);
  if (attribute.getName() != boundInputKey)
    return badAttribute(op, attribute) << "is not an attribute that an argument can have";
  if (!isa<FlatSymbolRefAttr>(attribute.getValue()))
    return badAttribute(op, attribute) << "must be a symbol";
  return success();
}

LogicalResult TfSavedModelDialect::verifyRegionResultAttribute(Operation *op, unsigned, unsigned,
                                                               NamedAttribute attribute) {
  if (attribute.getName() != indexPathKey)
    return badAttribute(op, attribute) << "is not an attribute that a result can have";
  return verifyIndexPath(op, attribute);
}

} // namespace tftidy::tf_saved_model
