#pragma once

#include "prover/Correspondence.h"
#include "prover/Obligation.h"

namespace tftidy::prover {

/// Compares what paired nodes wait for. If that holds for all, each step runs the same anchors in
/// both graphs, the same ones are dead, and each schedule of the fix is one of the original.
class Dependencies {
public:
  explicit Dependencies(Correspondence &proof) : proof(proof) {}

  Outcome compareAnchors();

  /// A wait set, and the nodes whose running it is the condition of.
  struct Waiter {
    Term waits;
    llvm::ArrayRef<const Node *> nodes;
    Term guard = Term::None; ///< Branches that it needs, besides those that the nodes need.
  };

  /// What is wrong, to follow "it"; empty if they wait for the same.
  std::string compare(const Waiter &before, const Waiter &after);

private:
  std::string compareMerges(const Node &before, const Node &after);
  /// The first event of `waits` that `other`, which is in `side`, does not wait for.
  Term firstMissing(Term waits, const Waiter &other, const Side &side);
  bool isImplied(Term event, const Waiter &waiter, const Side &side);
  bool isHarmlessAddition(Term event, const Waiter &before);
  bool isAlreadySet(Term handle, const Waiter &before);
  /// The nodes that read the variable for `inFix`, back to the nearest anchors.
  llvm::ArrayRef<const Node *> readersOf(Term handle);
  std::string describe(Term event) const;

  Correspondence &proof;
  /// The nodes of the original that set each variable, or fail unless it is set. Built on first
  /// use.
  std::optional<llvm::DenseMap<Term, llvm::SmallVector<const Node *, 2>>> users;
  std::optional<NodeMap<bool>> mayBeDead;
  /// The fixed side of the comparison that is under way, and its readers once they are asked for.
  const Waiter *inFix = nullptr;
  std::optional<llvm::DenseMap<Term, llvm::SmallVector<const Node *, 1>>> readers;
};

} // namespace tftidy::prover
