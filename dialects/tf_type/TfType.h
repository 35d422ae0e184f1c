#pragma once

#include "dialects/tf_type/TfTypeDialect.h.inc"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"

#define GET_TYPEDEF_CLASSES
#include "dialects/tf_type/TfTypeTypes.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/tf_type/TfTypeAttributes.h.inc"
