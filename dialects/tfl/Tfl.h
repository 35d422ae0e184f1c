#pragma once

#include "dialects/common/Properties.h"
#include "dialects/tf_type/TfType.h"
#include "dialects/tfl/TflDialect.h.inc"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

#define GET_TYPEDEF_CLASSES
#include "dialects/tfl/TflTypes.h.inc"

#define GET_OP_CLASSES
#include "dialects/tfl/TflOps.h.inc"
