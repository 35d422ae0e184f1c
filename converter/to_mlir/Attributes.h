#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/Support/Error.h"

namespace tftidy::to_mlir {

/// Adds the attributes of a node, a function or an argument to `spelt`, each with `prefix` before
/// its key. The error names an attribute that MLIR cannot hold.
llvm::Error spellAttributes(mlir::DictionaryAttr attributes, const llvm::Twine &prefix,
                            mlir::NamedAttrList &spelt);

/// A node as an op of the `tf` or the `tf_executor` dialect.
struct OpSpelling {
  std::string name;
  mlir::NamedAttrList attributes;
  bool isExecutorOp = false;
};

llvm::Expected<OpSpelling> spellOp(const Node &node);

} // namespace tftidy::to_mlir
