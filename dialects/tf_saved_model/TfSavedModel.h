#pragma once

#include "dialects/common/Properties.h"
#include "dialects/tf_saved_model/TfSavedModelDialect.h.inc"
#include "dialects/tf_type/TfType.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"

#define GET_OP_CLASSES
#include "dialects/tf_saved_model/TfSavedModelOps.h.inc"

namespace tftidy::tf_saved_model {

/// On a module: its functions and global tensors are those of a SavedModel.
inline constexpr llvm::StringLiteral semanticsKey = "tf_saved_model.semantics";
/// On a module: not every resource argument is bound to a global tensor yet.
inline constexpr llvm::StringLiteral underConstructionKey = "tf_saved_model.under_construction";
/// On a function or a global tensor: the names by which users reach it.
inline constexpr llvm::StringLiteral exportedNamesKey = "tf_saved_model.exported_names";
/// On a function: "restore_op" or "init_op".
inline constexpr llvm::StringLiteral initializerTypeKey = "tf_saved_model.initializer_type";
/// On an argument or a result: its place in the nested structure that the user passes or gets.
inline constexpr llvm::StringLiteral indexPathKey = "tf_saved_model.index_path";
/// On an argument: the global tensor or asset that it stands for.
inline constexpr llvm::StringLiteral boundInputKey = "tf_saved_model.bound_input";

/// The strings under `exportedNamesKey`; empty if `op` is not exported.
llvm::SmallVector<mlir::StringAttr> exportedNamesOf(mlir::Operation *op);

} // namespace tftidy::tf_saved_model
