#pragma once

#include "analyzer/order/Reachability.h"
#include "analyzer/structure/Frames.h"
#include "prover/terms/Side.h"

namespace tftidy::prover {

/// True for the Merge of a loop variable.
bool hasBackEdge(const Node &merge);

/// The order that holds under every schedule of the executor (common_runtime/propagator_state.cc).
/// In doubt, there is none. The linter's `HappensBefore` errs the other way, so a proof cannot use
/// it.
///
/// A path is not enough for order. A Merge waits for one input only, a feed cuts an edge, and an
/// Exit waits only for those nodes of earlier iterations that lead to it.
class MustOrder {
public:
  explicit MustOrder(const Side &side);

  /// True if `later` runs alive only after `earlier` has, in each step that runs `later`. That also
  /// holds if both are the same.
  bool needs(const Node &later, const Node &earlier);
  /// True if `earlier` has finished, or will never run, when `later` starts. That is meant for one
  /// iteration of the loops that both are in, and for all iterations of the others.
  bool isBefore(const Node &earlier, const Node &later);
  /// True if `earlier` has finished when `later` starts in any later iteration of `loop`.
  bool isBeforeLaterIterations(const Node &earlier, const Node &later, const Frame &loop);
  /// False only if running `later` never makes a step run `earlier`.
  bool mayLeadTo(const Node &earlier, const Node &later);

  /// False only if no step runs both nodes.
  bool mayRunTogether(const Node &first, const Node &second);

  Term guardOf(const Node &node) const { return guards[node]; }
  Term guardOf(const Value &value) const;
  bool areExclusive(const Node &first, const Node &second) const;

  /// The innermost loop in which the node runs once for each iteration; null if there is none.
  const Frame *loopOf(const Node &node) const;
  bool isInside(const Node &node, const Frame &loop) const;
  static const Frame *outerLoopOf(const Frame &loop) {
    return loop.parent->parent ? loop.parent : nullptr;
  }

private:
  /// A loop variable.
  struct Carried {
    const Node *merge;
    const Node *next;
  };

  void findLoopVariables();
  void computeGuards();
  Term guardAtMerge(const Node &merge) const;
  void buildNeeds();
  llvm::SmallVector<const Node *> neededByEveryInput(const Node &merge) const;
  bool hasPath(const Node &from, const Node &to);
  bool isBeforeThroughMerges(const Node &earlier, const Node &later);
  llvm::ArrayRef<const Node *> exitsAfter(const Node &node, const Frame &loop);
  bool isSequential(const Frame &loop) const {
    return !overlapping.contains(&loop) || loop.nextIterations.empty();
  }
  Vertex vertexOf(const Node &node) const {
    return firstVertex[*node.body] + topology.position(node);
  }

  const Side &side;
  const Topology &topology;
  const Frames &frames;
  WorkBudget &budget;
  BodyMap<Vertex> firstVertex;
  BodyMap<bool> hasMerges;
  NodeMap<bool> followsLoop;
  NodeMap<Term> guards;
  Walk descendants;

  /// The loop variables whose next value needs the present one, so that iterations form a chain.
  llvm::DenseMap<const Frame *, std::vector<Carried>> chains;
  llvm::DenseSet<const Node *> chainedMerges;
  llvm::DenseSet<const Frame *> overlapping;

  std::optional<Reachability> needed;
  std::optional<Reachability> paths; ///< Over all forward edges; built on first use.
  llvm::DenseMap<const Node *, llvm::SmallVector<const Node *, 2>> exits;
  llvm::DenseMap<const Body *, std::vector<const Node *>> spareSinks;
};

} // namespace tftidy::prover
