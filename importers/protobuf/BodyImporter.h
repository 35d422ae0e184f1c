#pragma once

#include "dialects/tfpb/Tfpb.h"
#include "importers/protobuf/AttributeDecoder.h"
#include "ops/OpTable.h"
#include "support/NameIndex.h"

#include "llvm/Support/Error.h"

#include <cstdint>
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
  mlir::Operation *find(llvm::StringRef name) const;
  /// The node that an input is from.
  llvm::StringRef nameIn(llvm::StringRef text) const;
  mlir::Value resolveInGraph(llvm::StringRef text);
  void resolveInFunction(llvm::StringRef text, llvm::SmallVectorImpl<mlir::Value> &values);
  mlir::Value opaqueOutput(mlir::Operation *producer, llvm::StringRef text);
  tfpb::MissingOp missing(llvm::StringRef text, mlir::Operation *producer);
  void addProducer(mlir::Operation *op, llvm::StringRef name, std::uint32_t inputCount);
  bool computeResultTypes(const OpDef &op, mlir::DictionaryAttr attributes);

  OpTable &ops;
  ImportState &state;
  mlir::OpBuilder builder;
  bool isFunction;
  mlir::OperationName nodeOpName;
  mlir::DictionaryAttr noAttributes;
  mlir::Type controlType;
  mlir::Type unknownType;

  /// The arguments and the nodes. Their names move into the index when they are connected.
  std::vector<mlir::Operation *> producers;
  std::vector<llvm::StringRef> names;
  NameIndex index;
  llvm::DenseMap<llvm::StringRef, tfpb::MissingOp> missingByText;
  llvm::DenseMap<llvm::StringRef, mlir::Value> opaqueByText;
  llvm::DenseSet<mlir::Operation *> withUnknownOutputs;

  std::vector<std::uint32_t> inputCounts; ///< Of each producer.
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
