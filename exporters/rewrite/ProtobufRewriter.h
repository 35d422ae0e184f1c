#pragma once

#include "dialects/ops/OpTable.h"
#include "formats/ModelKind.h"

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace tftidy {

/// A `tfpb` module that may have been edited since it was imported.
struct EditedModule {
  mlir::ModuleOp module;
  OpTable *ops;
};

/// The binary message `wire`, with the edits of its modules: one for each meta graph, in order.
/// Whatever was not edited is copied byte for byte.
llvm::Expected<std::string> rewriteProtobuf(llvm::StringRef wire, ModelKind kind,
                                            llvm::ArrayRef<EditedModule> modules);

} // namespace tftidy
