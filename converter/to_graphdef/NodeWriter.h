#pragma once

#include "converter/to_graphdef/Library.h"
#include "formats/proto/graph.pb.h"

namespace tftidy::to_graphdef {

/// A node but for its name and its edges.
struct NodeSpelling {
  const OpDef *op;
  mlir::NamedAttrList attributes;
  /// How a function names each output, such as "sum:0". Some or all may be unknown.
  std::vector<std::string> outputNames;
};

/// Outlines the node's regions. Refuses an op that has no counterpart in a GraphDef.
llvm::Expected<NodeSpelling> spellNode(const Node &node, Library &library);

/// Sets the op and the attributes of `message`, which already has its name.
llvm::Error writeNode(const NodeSpelling &spelling, Library &library, tensorflow::NodeDef &message);

} // namespace tftidy::to_graphdef
