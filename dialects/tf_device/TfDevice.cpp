#include "dialects/tf_device/TfDevice.h"

#include "dialects/tf_device/TfDeviceDialect.cpp.inc"

#include "mlir/IR/DialectImplementation.h"

#define GET_OP_CLASSES
#include "dialects/tf_device/TfDeviceOps.cpp.inc"

namespace tftidy::tf_device {

void TfDeviceDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "dialects/tf_device/TfDeviceOps.cpp.inc"
      >();
}

} // namespace tftidy::tf_device
