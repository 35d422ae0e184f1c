#pragma once

#include "prover/Correspondence.h"

#include <deque>

namespace tftidy::prover {

/// A change of a ref variable. Both nodes are the original's.
struct Write {
  const Node *node; ///< The op itself, or a call that may come to run it.
  const Node *leaf;
  /// True if the variable may have another shape afterwards, and then perhaps another buffer.
  bool mayReshape = false;
};

/// A ref variable of the original.
struct Variable {
  /// Empty for the one that stands for all refs that could not be traced.
  llvm::SmallVector<const Node *, 1> declarations;
  llvm::SmallVector<Write, 4> writes;
  /// The ops that ask whether it is set.
  llvm::SmallVector<const Node *, 1> probes;

  bool isMigrated = false;
  bool keepsShape = true;
  /// True if it always has as many elements, so that every write is made in place.
  bool keepsSize = true;
  /// True if only its initialiser and the restore op write it.
  bool isOnlySetUp = true;

  bool isUnknown() const { return declarations.empty(); }
  bool isTemporary() const {
    return !isUnknown() &&
           declarations.front()->op->semantics.makes == StateKind::TemporaryVariable;
  }
};

/// The ref variables of the original, and what writes them.
class Variables {
public:
  explicit Variables(Correspondence &proof);

  const std::deque<Variable> &all() const { return variables; }
  const Variable &unknown() const { return variables.front(); }
  /// Those that a handle may name. There are none for the ref of a queue or a table.
  llvm::ArrayRef<Variable *> namedBy(Term handle);

  /// The nodes of the original that run the body.
  llvm::ArrayRef<const Node *> callersOf(const Body &body) const { return callers[body]; }

private:
  void addDeclarations();
  void addAccesses(const Node &anchor);
  void summarise(Variable &variable);
  bool setsUp(const Node &write, const Variable &variable) const;
  void addWritesOfCalls(Variable &variable);

  Correspondence &proof;
  std::deque<Variable> variables;
  /// By storage, or for a temporary variable by its handle.
  llvm::DenseMap<Term, Variable *> declared;
  llvm::DenseMap<Term, llvm::ArrayRef<Variable *>> named;
  llvm::BumpPtrAllocator storage;
  BodyMap<llvm::SmallVector<const Node *, 1>> callers;
};

/// True for an assignment that does not check the shape of its value.
bool isUncheckedAssign(const Node &node);

} // namespace tftidy::prover
