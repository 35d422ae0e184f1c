#pragma once

#include "prover/Correspondence.h"

namespace tftidy::prover {

/// Gives the declarations of named variables their terms. A resource of the fix gets the term of
/// the ref variable whose place it takes.
class VariableTerms {
public:
  explicit VariableTerms(Correspondence &proof);

  /// `None` unless the node declares a variable that the resource manager finds by its name.
  Term of(const Node &node) const { return handles.lookup(&node); }

private:
  struct Declaration {
    const Node *node;
    Term storage;
  };

  std::vector<Declaration> declarationsIn(const Side &side);
  Term inOtherForm(Term storage);
  void addHandles(llvm::ArrayRef<Declaration> declarations);

  Correspondence &proof;
  llvm::DenseMap<const Node *, Term> handles;
};

/// True if the node makes a new variable each time that it runs.
bool declaresTemporary(const Node &node);

} // namespace tftidy::prover
