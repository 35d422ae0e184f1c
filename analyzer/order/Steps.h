#pragma once

#include "analyzer/order/WorkBudget.h"
#include "analyzer/structure/Topology.h"

#include "llvm/ADT/DenseSet.h"

#include <string>

namespace tftidy {

/// Nodes that run together: in one `Session.run`, or in one call of a function.
struct Step {
  enum class Kind : std::uint8_t {
    Fetch,      ///< The user names it.
    Signature,  ///< `name` is the signature's key.
    Training,   ///< An entry of the `train_op` collection.
    Initialise, ///< A SavedModel's init op; in any other model, an entry of `init_op` or the like.
    Restore,
    Save,
    Result, ///< All that a function or region must run.
    Sink,   ///< A node that no other needs, and that the model gives no meaning.
  };

  Kind kind;
  llvm::StringRef name;
  llvm::SmallVector<const Node *, 1> roots;
  /// The tensors that the caller provides, so that their nodes need not run.
  llvm::SmallVector<const Value *, 0> feeds;
};

/// The steps that a graph holds, and the nodes that each runs after pruning
/// (`PruneForReverseReachability` in graph/algorithm.cc). Two nodes can race only if one step runs
/// both.
class Steps {
public:
  explicit Steps(Analyses &analyses);

  /// Those that the model or the user declares come first.
  llvm::ArrayRef<Step> of(const Body &body) const { return steps[body]; }

  /// False for a node of a function that no result or control output needs.
  bool isRun(const Node &node) const { return masks[node.id] != 0; }
  /// True if a step that the model or the user declares is known to run the node. A fault that
  /// shows only when a node runs is certain only then.
  bool isRunByDeclaredStep(const Node &node) const {
    return (masks[node.id] & declaredSteps[*node.body]) != 0;
  }
  /// True if a step that the model or the user declares asks for the node itself.
  bool isAskedFor(const Node &node) const { return askedFor.contains(&node); }
  /// A quick test, which is false only if no step runs both nodes.
  bool mayShareStep(const Node &first, const Node &second) const {
    return (masks[first.id] & masks[second.id]) != 0;
  }
  bool runs(const Step &step, const Node &node);
  /// A step that runs both nodes, or null.
  const Step *sharedBy(const Node &first, const Node &second);
  /// True if each step that runs `first` is known to run `second`.
  bool alwaysRunsWith(const Node &first, const Node &second) const;

  /// Marks the nodes that `selected` would run, were they one step.
  NodeMap<bool> nodesRunBy(llvm::ArrayRef<const Step *> selected) const;

private:
  /// Bit k says that step k of the body runs the node. The last bit stands for all later steps.
  using Mask = std::uint64_t;
  static constexpr unsigned exactSteps = 63;
  static constexpr Mask laterSteps = Mask{1} << exactSteps;

  void addFetches(Analyses &analyses);
  void addDeclared();
  void addSinks(const Body &body);
  void computeMasks(const Body &body);
  const Step *searchLaterSteps(const Node &first, const Node &second);

  const Graph &graph;
  const Topology &topology;
  WorkBudget &budget;
  BodyMap<std::vector<Step>> steps;
  BodyMap<Mask> declaredSteps;
  llvm::DenseSet<const Node *> askedFor;
  std::vector<Mask> masks; ///< By node.
  llvm::DenseMap<Vertex, llvm::SmallVector<const Step *, 1>> laterStepsByRoot;
  Walk fromFirst;
  Walk fromSecond;
  Walk fromRoots;
};

} // namespace tftidy
