#include "dialects/Verify.h"

#include "dialects/tf/Tf.h"
#include "dialects/tf_saved_model/ModuleRules.h"
#include "dialects/tfg/Tfg.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace tftidy {
namespace {

LogicalResult verifyIfOrdinary(Operation *op, SymbolTableCollection &symbols) {
  if (op->isRegistered())
    return success();
  if (isa_and_present<tf::TfDialect>(op->getDialect()))
    return tf::verifyOrdinaryOp(op, symbols);
  if (isa_and_present<tfg::TfgDialect>(op->getDialect()))
    return tfg::verifyOrdinaryOp(op, symbols);
  return success();
}

} // namespace

LogicalResult verifyModule(ModuleOp module) {
  bool registeredOpsAreValid = succeeded(verify(module));
  bool valid = registeredOpsAreValid;
  SymbolTableCollection symbols;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto nested = dyn_cast<ModuleOp>(op))
      valid &= succeeded(tf_saved_model::verifyModuleRules(nested, symbols));
    else if (registeredOpsAreValid)
      valid &= succeeded(verifyIfOrdinary(op, symbols));
  });
  return success(valid);
}

} // namespace tftidy
