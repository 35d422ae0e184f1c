#include "dialects/tf_saved_model/ModuleRules.h"

#include "dialects/tf_saved_model/TfSavedModel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tftidy::tf_saved_model {
namespace {

/// Whether the accessors of `op` are safe to call. MLIR's verifier says why not.
bool isSound(Operation *op) {
  ScopedDiagnosticHandler silence(op->getContext(), [](Diagnostic &) {});
  return succeeded(op->getName().verifyInvariants(op));
}

/// The type of an argument that is bound to `symbol`; null if none can be.
Type boundTypeOf(Operation *symbol) {
  if (auto global = dyn_cast_or_null<GlobalTensorOp>(symbol))
    return RankedTensorType::get(
        {}, tf_type::ResourceType::get(global.getContext(), cast<TensorType>(global.getType())));
  if (isa_and_present<AssetOp>(symbol))
    return RankedTensorType::get({}, tf_type::StringType::get(symbol->getContext()));
  return {};
}

LogicalResult verifyBoundInputs(func::FuncOp function, SymbolTable &symbols) {
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto name = function.getArgAttrOfType<FlatSymbolRefAttr>(index, boundInputKey);
    if (!name)
      continue;
    Operation *symbol = symbols.lookup(name.getAttr());
    if (isa_and_present<GlobalTensorOp>(symbol) && !isSound(symbol))
      continue;
    Type expected = boundTypeOf(symbol);
    if (!expected)
      return function.emitError("argument #")
             << index << " is bound to " << name << ", but there is no such global tensor or asset";
    if (type != expected)
      return function.emitError("argument #")
             << index << " is bound to " << name << ", so its type must be " << expected << ", not "
             << type;
  }
  return success();
}

LogicalResult verifyExportedSignature(func::FuncOp function) {
  bool finished = !function->getParentOp()->hasAttr(underConstructionKey);
  llvm::SmallDenseSet<Attribute> bound;
  for (unsigned index = 0; index < function.getNumArguments(); ++index) {
    auto error = [&] { return function.emitError("argument #") << index; };
    if (Attribute name = function.getArgAttr(index, boundInputKey)) {
      if (!bound.insert(name).second && finished)
        return error() << " is bound to " << name << ", as an earlier one is";
    } else if (function.getArgAttr(index, indexPathKey)) {
      if (!bound.empty())
        return error() << " has an index path, so it must come before the bound inputs";
    } else if (!function.getArgAttr(index, "tf.resource_name")) {
      return error() << " of an exported function needs '" << indexPathKey << "' or '"
                     << boundInputKey << "'";
    } else if (finished) {
      return error() << " has only 'tf.resource_name', which needs '" << underConstructionKey
                     << "' on the module";
    }
  }
  for (unsigned index = 0; index < function.getNumResults(); ++index)
    if (!function.getResultAttr(index, indexPathKey))
      return function.emitError("result #")
             << index << " of an exported function needs '" << indexPathKey << "'";
  return success();
}

bool describesExportedValues(ArrayAttr dictionaries) {
  return dictionaries &&
         llvm::any_of(dictionaries.getAsRange<DictionaryAttr>(), [](DictionaryAttr attributes) {
           return attributes.contains(indexPathKey) || attributes.contains(boundInputKey);
         });
}

LogicalResult verifyFunction(func::FuncOp function) {
  bool exported = !exportedNamesOf(function).empty();
  if (exported != function.isPublic())
    return function.emitError("@") << function.getName()
                                   << (exported ? " is exported, so it must be public"
                                                : " has no exported name, so it must be private");
  if (!exported && (describesExportedValues(function.getArgAttrsAttr()) ||
                    describesExportedValues(function.getResAttrsAttr())))
    return function.emitError("@")
           << function.getName()
           << " is not exported, so it cannot have index paths or bound inputs";
  return function->hasAttr(exportedNamesKey) ? verifyExportedSignature(function) : success();
}

LogicalResult verifyNamesAreUnique(ModuleOp module) {
  DenseSet<StringAttr> seen;
  for (Operation &op : module)
    for (StringAttr name : exportedNamesOf(&op))
      if (!seen.insert(name).second)
        return op.emitError("the name ") << name << " is exported twice";
  return success();
}

LogicalResult verifyInitializers(ModuleOp module, SymbolTable &symbols) {
  llvm::SmallDenseSet<Attribute> types;
  for (auto [index, op] : llvm::enumerate(module.getOps<SessionInitializerOp>())) {
    if (index > 0)
      return op.emitError("a module can have only one session initializer");
    if (!isSound(op))
      continue;
    for (auto name : op.getInitializers().getAsRange<FlatSymbolRefAttr>()) {
      Operation *function = symbols.lookup(name.getAttr());
      Attribute type = function ? function->getAttr(initializerTypeKey) : nullptr;
      if (type && !types.insert(type).second)
        return function->emitError("another initializer already has the type ") << type;
    }
  }
  return success();
}

/// An exported function is called only from outside, or as an initializer.
LogicalResult verifyExportsAreUnused(ModuleOp module, SymbolTable &symbols) {
  for (SymbolTable::SymbolUse use :
       SymbolTable::getSymbolUses(&module.getBodyRegion()).value_or(SymbolTable::UseRange({}))) {
    auto function = symbols.lookup<func::FuncOp>(use.getSymbolRef().getRootReference());
    if (function && !exportedNamesOf(function).empty() && !isa<SessionInitializerOp>(use.getUser()))
      return use.getUser()->emitOpError("refers to ")
             << use.getSymbolRef() << ", which is exported; move its body to a private function";
  }
  return success();
}

} // namespace

LogicalResult verifyModuleRules(ModuleOp module, SymbolTableCollection &collection) {
  if (!isSound(module))
    return failure();
  SymbolTable &symbols = collection.getSymbolTable(module);
  bool isSavedModel = module->hasAttr(semanticsKey);
  bool valid = true;
  for (auto function : module.getOps<func::FuncOp>())
    if (isSound(function))
      valid &= (!isSavedModel || succeeded(verifyFunction(function))) &&
               succeeded(verifyBoundInputs(function, symbols));
  if (isSavedModel) {
    valid &= succeeded(verifyNamesAreUnique(module));
    valid &= succeeded(verifyInitializers(module, symbols));
    valid &= succeeded(verifyExportsAreUnused(module, symbols));
  }
  return success(valid);
}

} // namespace tftidy::tf_saved_model
