#pragma once

#include "analyzer/view/Graph.h"

#include "llvm/ADT/DenseMap.h"

namespace tftidy::prover {

/// A symbolic value or event. Two are the same if and only if their numbers are.
enum class Term : std::uint32_t { None }; // NOLINT(performance-enum-size): it has other values.

/// The operands of each kind are in its comment.
enum class TermKind : std::uint8_t {
  None,
  Output,    ///< An output of an anchor of the original, and of its counterpart.
  Finished,  ///< The event that such an anchor has run.
  Unmatched, ///< Node id and port: an output or the end of an anchor that only the fix has.
  Text,
  Tuple,
  Constant, ///< Its attributes.
  Variable, ///< Storage, dtype and device: a handle or a ref.
  Content,  ///< A handle: what its variable holds when the value is looked at.
  Fed,      ///< A name, and the value or the wait set that a feed of that name replaces.
  Branch,   ///< Predicate, port and frame: the event that a Switch takes that port.
  IsSet,    ///< A handle: the condition that its variable has been initialised.
  Set,      ///< Its members, in order.
};

/// A small number as the operand of a term.
inline Term literal(std::uint32_t number) { return static_cast<Term>(number); }

/// Hash-conses the terms of both graphs.
class Terms {
public:
  explicit Terms(const Graph &original);

  Term make(TermKind kind, llvm::ArrayRef<Term> operands);
  /// Keeps a copy of `bytes`.
  Term text(llvm::StringRef bytes);
  /// `bytes` must outlive this table.
  Term borrowedText(llvm::StringRef bytes);

  // These take and give parts of the original.
  static Term output(const Value &value) { return literal(1 + value.id); }
  Term finished(const Node &node) const { return literal(firstFinished + node.id); }
  const Value &valueOf(Term output) const {
    return *values[static_cast<std::uint32_t>(output) - 1];
  }
  const Node &nodeOf(Term finished) const {
    return *original.nodes[static_cast<std::uint32_t>(finished) - firstFinished];
  }

  TermKind kindOf(Term term) const;
  llvm::ArrayRef<Term> operandsOf(Term term) const;

  /// A set is `None`, its only member, or a `Set`. The result may point at `set`.
  llvm::ArrayRef<Term> membersOf(const Term &set) const;
  /// Sorts `members` and removes repeats.
  Term setOf(llvm::SmallVectorImpl<Term> &members);
  /// A large set becomes one member of the union, so that a chain of unions takes linear room.
  Term unite(llvm::ArrayRef<Term> sets);

private:
  Term add(llvm::ArrayRef<Term> spelling);

  const Graph &original;
  std::uint32_t firstFinished;
  std::uint32_t firstInterned;
  std::vector<const Value *> values;

  llvm::BumpPtrAllocator storage;
  /// The kind of each interned term, and then its operands.
  std::vector<llvm::ArrayRef<Term>> spellings;
  llvm::DenseMap<llvm::ArrayRef<Term>, Term> compounds;
  llvm::DenseMap<llvm::StringRef, Term> texts;
};

} // namespace tftidy::prover
