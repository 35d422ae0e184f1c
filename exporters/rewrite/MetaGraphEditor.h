#pragma once

#include "dialects/tfpb/Tfpb.h"
#include "exporters/rewrite/ControlFlowContexts.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/Wire.h"
#include "ops/OpTable.h"

#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace tftidy {

/// Brings what lies around a graph into line with the graph's edits: collections, signatures and
/// the list of ops.
class MetaGraphEditor {
public:
  /// `encoded` is the MetaGraphDef that `module` was read from. Without it, the collections of
  /// conds and loops stay as they are.
  MetaGraphEditor(mlir::ModuleOp module, OpTable &ops, llvm::StringRef encoded = "");

  /// The new content of a field of the MetaGraphDef; nothing if it stays as it is.
  std::optional<std::string> rewrite(const WireField &field);

private:
  bool edit(tensorflow::MetaGraphDef::MetaInfoDef &info);
  bool edit(tensorflow::MetaGraphDef::CollectionDefEntry &collection);
  bool edit(tensorflow::MetaGraphDef::SignatureDefEntry &signature);
  bool editOutput(tensorflow::TensorInfo &tensor, llvm::StringRef signature);
  bool editName(ReferenceKind kind, llvm::StringRef owner, std::string &name);
  template <typename Message>
  std::optional<std::string> rewriteAs(llvm::StringRef encoded);

  OpTable &ops;
  ControlFlowContexts contexts;
  llvm::DenseMap<std::tuple<ReferenceKind, llvm::StringRef, llvm::StringRef>, tfpb::ReferenceOp>
      references;
  llvm::DenseSet<llvm::StringRef> newHandles;
  llvm::DenseSet<llvm::StringRef> usedOps;
  llvm::DenseSet<llvm::StringRef> editedOps;
};

} // namespace tftidy
