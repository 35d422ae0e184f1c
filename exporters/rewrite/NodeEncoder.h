#pragma once

#include "dialects/tfpb/Tfpb.h"
#include "formats/protobuf/Rope.h"
#include "ops/OpTable.h"

#include "llvm/Support/Error.h"

#include <string>

namespace tftidy {

/// True if the node is not what its `encoded` says.
inline bool isEdited(tfpb::NodeOp node) { return node.getAttributesAsRead() != nullptr; }

/// How an input names `value`, in the graph or function that it is in.
llvm::SmallString<128> spellInput(mlir::Value value, OpTable &ops);

/// Writes the NodeDefs of edited nodes. What an edit leaves alone stays as it was read, unknown
/// fields too.
class NodeEncoder {
public:
  explicit NodeEncoder(Rope &output) : output(output) {}

  llvm::Error add(tfpb::NodeOp node, OpTable &ops);

private:
  /// An entry of the map of attributes.
  struct Entry {
    llvm::StringRef key;
    llvm::StringRef encoded;
  };

  llvm::Error addAttributes(tfpb::NodeOp node, llvm::SmallVectorImpl<Entry> &entries);
  llvm::Expected<llvm::StringRef> encode(mlir::NamedAttribute attribute);

  Rope &output;
  /// Edits give many nodes the same few dtypes.
  llvm::DenseMap<mlir::NamedAttribute, llvm::StringRef> encodedDtypes;
};

} // namespace tftidy
