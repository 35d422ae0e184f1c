#include "dialects/Context.h"

#include "dialects/tf_type/TfType.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tftidy {

std::unique_ptr<mlir::MLIRContext> makeContext() {
  mlir::DialectRegistry registry;
  registry.insert<mlir::func::FuncDialect>();

  auto context =
      std::make_unique<mlir::MLIRContext>(registry, mlir::MLIRContext::Threading::DISABLED);
  // Printing one op numbers every value of its function.
  context->printOpOnDiagnostic(false);
  context->loadDialect<tf_type::TfTypeDialect>();
  return context;
}

} // namespace tftidy
