#pragma once

#include "dialects/ReferenceKind.h"
#include "dialects/tf_type/TfType.h"
#include "dialects/tfpb/TfpbDialect.h.inc"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/RegionKindInterface.h"

#define GET_ATTRDEF_CLASSES
#include "dialects/tfpb/TfpbAttributes.h.inc"

#define GET_OP_CLASSES
#include "dialects/tfpb/TfpbOps.h.inc"
