#pragma once

#include "prover/terms/Terms.h"

namespace tftidy::prover {

/// Numbers attributes and types by their content, as each graph has an MLIR context of its own.
class AttributeTerms {
public:
  explicit AttributeTerms(Terms &terms) : terms(terms) {}

  // Both give `None` for null.
  Term of(mlir::Attribute attribute);
  Term of(mlir::Type type);

private:
  Term compute(mlir::Attribute attribute);
  Term tuple(llvm::StringRef tag, llvm::ArrayRef<Term> parts);
  Term bytes(llvm::ArrayRef<char> data) { return terms.borrowedText({data.data(), data.size()}); }

  Terms &terms;
  llvm::DenseMap<const void *, Term> known;
};

} // namespace tftidy::prover
