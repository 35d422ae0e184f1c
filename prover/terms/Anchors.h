#pragma once

#include "prover/Correspondence.h"
#include "prover/Obligation.h"

namespace tftidy::prover {

/// Finds the anchor of the original that an anchor of the fix stands for: one that applies the same
/// function to the same terms, in the same loop.
class Anchors {
public:
  Anchors(Correspondence &proof, OpTable &originalOps, OpTable &fixedOps)
      : proof(proof), originalOps(originalOps), fixedOps(fixedOps) {}

  /// Pairs `node`, whose operands have their symbols, with an anchor of `body`. Returns that, or
  /// null if there is none.
  const Node *pair(const Node &node, const Body &body);
  /// The node of `body` that has the name of `node`, or had it before `node` gave it to a read.
  const Node *namesakeOf(const Node &node, const Body &body) const;

  /// Checks what could not be seen when they were paired: that the back edges of loops agree, and
  /// that no anchor of `body` is left out.
  Outcome checkAllArePaired(const Body &body);

private:
  using Key = llvm::SmallVector<Term, 8>;

  Key keyOf(const Node &node, const Side &side);
  bool haveSameForm(const Node &before, const Node &after);
  const Node *search(const Node &node, const Key &key, const Body &body);
  Gap explainUnpaired(const Node &anchor);

  Correspondence &proof;
  OpTable &originalOps;
  OpTable &fixedOps;

  /// The anchors of the last body that was searched, by key. The next to try is at the back.
  llvm::DenseMap<Term, llvm::SmallVector<const Node *, 1>> candidates;
  const Body *indexed = nullptr;
};

/// True for an op of the fix that looks into a resource, where the original looks at a ref's value.
bool readsInPlace(const Node &node, const Correspondence &proof);

/// As `Side::operand` for the fix, but such an op gets the content of the variable.
Symbol operandInFixed(const Node &anchor, unsigned index, Correspondence &proof);

} // namespace tftidy::prover
