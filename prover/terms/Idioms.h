#pragma once

#include "prover/Correspondence.h"

namespace tftidy::prover {

/// Groups of nodes in the fix that together stand for a value of the original, or for nothing.
class Idioms {
public:
  explicit Idioms(Correspondence &proof) : proof(proof) {}

  /// Takes each anchor of the original in order, and notes whether it gives all of a variable's
  /// buffer under another shape.
  void noteView(const Node &anchor);

  /// `Reshape(read, Shape(view))` is the view, with the numbers of the new read. Nothing if the
  /// node is no such Reshape.
  std::optional<Symbol> asNewRead(const Node &reshape) const;
  /// True if the node takes the shape of a view, for one user that may be such a Reshape.
  bool isShapeForNewRead(const Node &shape) const;

  /// A temporary variable starts with arbitrary contents, so the fix may choose them. True if the
  /// node does so, before anything else can reach the variable.
  bool givesTemporaryItsFirstValue(const Node &assign) const;

private:
  /// The handle of the variable whose whole buffer the term is sure to be; `None` if there is none.
  Term variableViewedBy(Term term) const;

  Correspondence &proof;
  llvm::DenseMap<Term, Term> viewedVariables;
};

} // namespace tftidy::prover
