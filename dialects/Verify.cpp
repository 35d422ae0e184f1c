#include "dialects/Verify.h"

#include "dialects/tf/Tf.h"
#include "dialects/tf_saved_model/ModuleRules.h"
#include "dialects/tfg/Tfg.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace tftidy {

static LogicalResult verifyFurther(Operation *op, SymbolTableCollection &symbols) {
  if (auto module = dyn_cast<ModuleOp>(op))
    return tf_saved_model::verifyModuleRules(module, symbols);
  if (op->isRegistered())
    return success();
  if (isa_and_present<tf::TfDialect>(op->getDialect()))
    return tf::verifyOrdinaryOp(op, symbols);
  if (isa_and_present<tfg::TfgDialect>(op->getDialect()))
    return tfg::verifyOrdinaryOp(op, symbols);
  return success();
}

LogicalResult verifyModule(ModuleOp module) {
  if (failed(verify(module)))
    return failure();
  SymbolTableCollection symbols;
  bool valid = true;
  module->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { valid &= succeeded(verifyFurther(op, symbols)); });
  return success(valid);
}

} // namespace tftidy
