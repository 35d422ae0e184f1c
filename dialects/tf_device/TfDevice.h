#pragma once

#include "dialects/common/Properties.h"
#include "dialects/tf_device/TfDeviceDialect.h.inc"
#include "dialects/tf_type/TfType.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"

#define GET_OP_CLASSES
#include "dialects/tf_device/TfDeviceOps.h.inc"
