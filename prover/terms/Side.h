// The nodes of a graph are of two sorts. A *transparent* node only moves a value or a control edge
// along: an Identity, a Switch, a NoOp, a constant, a read of a variable that has become a
// resource. Every other node is an *anchor*. The two graphs may differ freely in the first sort,
// and their anchors are paired one to one.
#pragma once

#include "analyzer/Analyses.h"
#include "prover/terms/Terms.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy::prover {

/// What a tensor is, in terms that both graphs share.
struct Symbol {
  Term term = Term::None;
  /// The events without which the tensor does not arrive: nearest anchors and branches.
  Term waits = Term::None;
  /// For the content of a variable, the handle that it was taken through.
  Term handle = Term::None;
  /// Otherwise, the output of an anchor or a constant that it was passed on from.
  const Value *source = nullptr;

  /// Where the content was taken, which settles the buffer and the shape.
  const Node *takenAt = nullptr;
  /// The read of a resource that gave the numbers, which then no longer change.
  const Node *readAt = nullptr;
  /// The first copy on the way that only the fix makes.
  const Node *copiedAt = nullptr;

  bool isContent() const { return handle != Term::None; }
};

/// One of the two graphs, and what its nodes stand for.
struct Side {
  Side(Analyses &analyses, Terms &terms);

  /// What `node` gets by that input. A ref that it takes as a value is dereferenced there.
  Symbol operand(const Node &node, unsigned index) const;
  /// All that the node's data and control edges wait for.
  Term waitsOf(const Node &node) const;
  Term controlWaitsOf(const Node &node) const;

  /// True if the node is given the ref or the resource itself, and not what a variable holds.
  bool takesHandle(const Node &node, unsigned index) const;
  bool isAnchor(const Node &node) const { return anchors[node]; }

  Analyses &analyses;
  const Graph &graph;
  Terms &terms;

  ValueMap<Symbol> symbols;
  /// What a control edge from the node waits for.
  NodeMap<Term> finished;
  NodeMap<bool> anchors;
  /// The anchor of the other graph; null if there is none.
  NodeMap<const Node *> counterparts;
  /// The tensors that some step is given, though the graph computes them from others.
  llvm::DenseSet<const Value *> fed;
};

/// True if running the node may do more than give its outputs.
bool hasEffects(const Node &node);

/// `view`, whose term is a handle, as the content that `reader` takes through it.
Symbol contentOf(Symbol view, const Node &reader, Terms &terms);

/// The event that a Switch, whose operands have their symbols, gives `output`.
Term branchTo(const Value &output, const Side &side);

/// The tensor that "name" or "name:1" stands for in a top-level graph; null if there is none.
const Value *findTensor(llvm::StringRef text, Analyses &analyses);

} // namespace tftidy::prover
