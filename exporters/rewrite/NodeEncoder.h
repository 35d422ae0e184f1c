#pragma once

#include "dialects/ops/OpTable.h"
#include "dialects/tfpb/Tfpb.h"

#include "llvm/Support/Error.h"

#include <string>

namespace tftidy {

/// True if the node is not what its `encoded` says.
inline bool isEdited(tfpb::NodeOp node) { return node.getAttributesAsRead() != nullptr; }

/// How an input names `value`, in the graph or function that it is in.
std::string spellInput(mlir::Value value, OpTable &ops);

/// The NodeDef of an edited node. What the edit leaves alone stays as it was read, unknown fields
/// too.
llvm::Expected<std::string> encodeNode(tfpb::NodeOp node, OpTable &ops);

} // namespace tftidy
