#pragma once

#include "ops/OpTable.h"
#include "prover/terms/AttributeTerms.h"

namespace tftidy::prover {

/// Gives two nodes the same term if they apply the same function to their operands, whether they
/// take refs or resources.
class OpTerms {
public:
  OpTerms(Terms &terms, AttributeTerms &attributes) : terms(terms), attributes(attributes) {}

  /// `ops` and `format` are those of the node's graph.
  Term of(const Node &node, OpTable &ops, const SourceFormat &format);
  /// The same for an op of the name `op` with only `attributes`, which the node is known to equal.
  Term as(llvm::StringRef op, llvm::ArrayRef<mlir::Attribute> values = {});

  /// The attributes that say what a function or a top-level op means.
  Term ofAttributes(mlir::DictionaryAttr dictionary);

private:
  Term compute(const Node &node, const OpDef &form, const SourceFormat &format);

  Terms &terms;
  AttributeTerms &attributes;
  llvm::DenseMap<std::pair<const OpDef *, mlir::DictionaryAttr>, Term> known;
};

/// The name of the op that does for resources what this node does.
llvm::StringRef resourceFormOf(const Node &node);

} // namespace tftidy::prover
