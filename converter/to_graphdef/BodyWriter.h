#pragma once

#include "converter/to_graphdef/Edges.h"
#include "converter/to_graphdef/NodeWriter.h"

namespace tftidy::to_graphdef {

/// Writes the nodes of one body: those of the top-level graph, or those of a function.
class BodyWriter {
public:
  using Nodes = google::protobuf::RepeatedPtrField<tensorflow::NodeDef>;

  /// `argumentNames` are those that the body's arguments should have; any may be empty.
  BodyWriter(const Body &body, bool isFunction, llvm::ArrayRef<llvm::StringRef> argumentNames,
             Library &library, Nodes &nodes);

  /// Writes all but the arguments and the return.
  llvm::Error writeNodes();

  /// Adds a node that the body has no op for, with what attributes follow from the types.
  llvm::Expected<tensorflow::NodeDef &> addNode(llvm::StringRef name, llvm::StringRef op,
                                                mlir::TypeRange inputs, mlir::TypeRange outputs);

  llvm::StringRef nameOf(const Node &node) const { return written.at(&node).name; }
  /// The text of an input that takes `value`.
  std::string nameOf(const Value &value) const;

  NameTable names;
  const Edges edges;

private:
  struct Written {
    llvm::StringRef name;
    tensorflow::NodeDef *message = nullptr;
    std::vector<std::string> outputNames;
  };

  void assignNames(llvm::ArrayRef<llvm::StringRef> argumentNames);
  void retargetColocation(const Node &node, mlir::NamedAttrList &attributes);
  llvm::Error describe(const Node &node);
  llvm::Error connect(const Node &node);
  llvm::Expected<llvm::StringRef> pivotOf(const Value &value);

  const Body &body;
  bool isFunction;
  Library &library;
  Nodes &nodes;
  llvm::DenseMap<const Node *, Written> written;
  /// The node that each name from the MLIR file now means.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> renamed;
  llvm::DenseMap<const Value *, llvm::StringRef> pivots;
};

} // namespace tftidy::to_graphdef
