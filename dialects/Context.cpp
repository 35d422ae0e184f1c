#include "dialects/Context.h"

#include "dialects/UpstreamDialects.h"
#include "dialects/tf/Tf.h"
#include "dialects/tf_device/TfDevice.h"
#include "dialects/tf_executor/TfExecutor.h"
#include "dialects/tf_saved_model/TfSavedModel.h"
#include "dialects/tf_type/TfType.h"
#include "dialects/tfg/Tfg.h"
#include "dialects/tfl/Tfl.h"

namespace tftidy {

std::unique_ptr<mlir::MLIRContext> makeContext() {
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  registry.insert<tf::TfDialect, tf_device::TfDeviceDialect, tf_executor::TfExecutorDialect,
                  tf_saved_model::TfSavedModelDialect, tfg::TfgDialect, tfl::TflDialect>();

  auto context =
      std::make_unique<mlir::MLIRContext>(registry, mlir::MLIRContext::Threading::DISABLED);
  // The constructor leaves the uniquers with their locks, and a second table for each thread.
  context->disableMultithreading();
  // Printing one op numbers every value of its function.
  context->printOpOnDiagnostic(false);
  context->loadDialect<tf_type::TfTypeDialect>();
  return context;
}

} // namespace tftidy
