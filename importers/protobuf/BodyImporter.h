#pragma once

#include "dialects/ops/OpTable.h"
#include "dialects/tfpb/Tfpb.h"
#include "importers/protobuf/AttributeDecoder.h"

#include "llvm/Support/Error.h"

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace tftidy {

/// What the bodies of one file share.
struct ImportState {
  AttributeDecoder attributes;
  /// How many more outputs nodes may have, so that `N: 1000000000` cannot exhaust memory.
  std::uint64_t outputBudget;
};

/// Fills the block of a `tfpb.graph` or `tfpb.function`: first add the arguments and nodes, then
/// connect them.
class BodyImporter {
public:
  BodyImporter(mlir::Operation *owner, std::size_t nodeCount, OpTable &ops, ImportState &state);
  ~BodyImporter() { scratch.dropAllDefinedValueUses(); }

  void addArgument(const ArgDef &argument, mlir::DictionaryAttr attributes,
                   mlir::Location location);
  /// `encoded` is a NodeDef. The error says what is wrong with it.
  llvm::Error addNode(llvm::StringRef encoded, mlir::Location location);
  void connectNodes();

  /// Appends the values that `text` names, as an input of a node: one, unless it is a whole list in
  /// a function. The module may keep `text`.
  void resolve(llvm::StringRef text, llvm::SmallVectorImpl<mlir::Value> &values);
  /// The control value of the node that `name` names.
  mlir::Value resolveNode(llvm::StringRef name);
  mlir::Value missingValue(llvm::StringRef text) { return missing(text, nullptr).getValue(); }

  mlir::OpBuilder &atEnd() { return builder; }

private:
  struct Unconnected {
    mlir::Operation *node;
    std::uint32_t inputCount;
  };

  mlir::Operation *find(llvm::StringRef name) const;
  mlir::Value resolveInGraph(llvm::StringRef text);
  void resolveInFunction(llvm::StringRef text, llvm::SmallVectorImpl<mlir::Value> &values);
  mlir::Value opaqueOutput(mlir::Operation *producer, llvm::StringRef text);
  tfpb::MissingOp missing(llvm::StringRef text, mlir::Operation *producer);
  bool computeResultTypes(const OpDef &op, mlir::DictionaryAttr attributes);

  OpTable &ops;
  ImportState &state;
  mlir::OpBuilder builder;
  bool isFunction;
  mlir::OperationName nodeOpName;
  mlir::Type controlType;
  mlir::Type unknownType;

  absl::flat_hash_map<std::string_view, mlir::Operation *> producers;
  llvm::DenseMap<llvm::StringRef, tfpb::MissingOp> missingByText;
  llvm::DenseMap<llvm::StringRef, mlir::Value> opaqueByText;
  llvm::DenseSet<mlir::Operation *> withUnknownOutputs;

  std::vector<Unconnected> unconnected;
  std::vector<llvm::StringRef> inputTexts;
  /// Its one argument is every input until the nodes are connected.
  mlir::Block scratch;

  // Reused for each node.
  llvm::SmallVector<llvm::StringRef> attributeEntries;
  llvm::SmallVector<Port> ports;
  llvm::SmallVector<mlir::Type> resultTypes;
  llvm::SmallVector<mlir::Value> operands;
};

} // namespace tftidy
