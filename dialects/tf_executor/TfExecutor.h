#pragma once

#include "dialects/common/Properties.h"
#include "dialects/tf_executor/TfExecutorDialect.h.inc"
#include "dialects/tf_type/TfType.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

#define GET_TYPEDEF_CLASSES
#include "dialects/tf_executor/TfExecutorTypes.h.inc"

#define GET_OP_CLASSES
#include "dialects/tf_executor/TfExecutorOps.h.inc"
