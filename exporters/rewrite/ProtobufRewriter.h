#pragma once

#include "formats/ModelKind.h"
#include "formats/protobuf/Rope.h"
#include "ops/OpTable.h"

#include "mlir/IR/BuiltinOps.h"

namespace tftidy {

/// A `tfpb` module that may have been edited since it was imported.
struct EditedModule {
  mlir::ModuleOp module;
  OpTable *ops;
};

/// The binary message `wire`, with the edits of its modules: one for each meta graph, in order.
/// Whatever was not edited stays byte for byte, so the result points into `wire`.
llvm::Expected<Rope> rewriteProtobuf(llvm::StringRef wire, ModelKind kind,
                                     llvm::ArrayRef<EditedModule> modules);

} // namespace tftidy
