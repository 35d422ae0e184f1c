#pragma once

#include "dialects/common/Properties.h"
#include "dialects/tf_type/TfType.h"
#include "dialects/tfg/TfgDialect.h.inc"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#define GET_ATTRDEF_CLASSES
#include "dialects/tfg/TfgAttributes.h.inc"

#define GET_OP_CLASSES
#include "dialects/tfg/TfgOps.h.inc"

namespace tftidy::tfg {

/// The attributes that the custom form writes as `device(...)`, `assigned_device(...)`,
/// `name(...)`.
inline constexpr llvm::StringLiteral deviceKey = "_mlir_device";
inline constexpr llvm::StringLiteral assignedDeviceKey = "_mlir_assigned_device";
inline constexpr llvm::StringLiteral nameKey = "_mlir_name";

/// Checks an unregistered op of this dialect, in a module whose registered ops are valid.
mlir::LogicalResult verifyOrdinaryOp(mlir::Operation *op, mlir::SymbolTableCollection &symbols);

} // namespace tftidy::tfg
