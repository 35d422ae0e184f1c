#pragma once

#include "backend/executor/OpLibrary.h"

#include <vector>

namespace tftidy::backend {

/// The pruned subgraph of a step, with its edges and loop frames, ready to be run many times. It
/// mirrors common_runtime/immutable_executor_state.cc.
struct ExecutionPlan {
  /// The feeds, fetches and targets of a run.
  struct Ends {
    std::vector<const Value *> feeds;
    std::vector<const Value *> fetches;
    std::vector<const Node *> targets;

    auto operator<=>(const Ends &) const = default;
  };

  enum class Kind : std::uint8_t {
    Op,
    Feed,  ///< Gives feed number `end`.
    Fetch, ///< Takes fetch number `end`.
    Join,  ///< Only waits.
    Trigger,
    Merge,
    Enter,
    ConstantEnter,
    Exit,
    NextIteration,
  };

  /// What a node does to state. Ready nodes run in this order, so reads come before writes.
  enum class Impact : std::uint8_t { None, ChangesObject, ChangesVariable };

  static constexpr int control = -1;
  struct Edge {
    std::uint32_t target;
    int port; ///< An output of the source, or `control`.
    int input;
  };

  struct Item {
    const Node *node;
    Kind kind;
    Impact impact = Impact::None;
    const OpFunction *function = nullptr;
    std::uint32_t end = 0;
    std::uint32_t frame = 0;      ///< Where its inputs arrive.
    std::uint32_t innerFrame = 0; ///< For an Enter, where its output goes.
    std::uint32_t indexInFrame = 0;
    std::uint32_t firstInput = 0; ///< Among those of its frame.
    std::uint32_t inputCount = 0; ///< For a Merge, a back edge is one too.
    std::uint32_t outputCount = 0;
    std::uint32_t controlCount = 0;
    std::uint32_t backEdgeCount = 0;
    llvm::SmallVector<Edge, 2> edges;
  };

  struct Frame {
    std::uint32_t parent = 0;
    std::uint32_t inputCount = 0;
    std::uint32_t enterCount = 0;
    std::vector<std::uint32_t> items;
    std::vector<std::uint32_t> exits;
  };

  /// Fails if the nodes cannot be run in any order. It leaves `function` null for an unknown op.
  ExecutionPlan(const Ends &ends, const OpLibrary &ops);
  /// Fails if TensorFlow could place some node on no device. The nodes must state their dtypes.
  void requireKernels() const;

  std::vector<Item> items;
  std::vector<Frame> frames; ///< The outermost comes first.
  std::vector<std::uint32_t> roots;
  std::size_t fetchCount;
};

/// The nodes that `ends` need, each once. Calls are not followed.
std::vector<const Node *> nodesNeededBy(const ExecutionPlan::Ends &ends);

/// Those of a call of a function or region.
ExecutionPlan::Ends endsOf(const Body &body, const SourceFormat &traits);
/// The same for a call by `caller`, which may leave out the stateful nodes that no output needs.
ExecutionPlan::Ends endsOf(const Body &body, const SourceFormat &traits, const Node &caller);
/// True if TensorFlow runs only what the results and control outputs of the callee need.
bool prunesCallee(const Node &caller);

/// True for an op that writes into a tensor that is no variable.
bool writesOperand(const Node &node);
ExecutionPlan::Impact impactOf(const Node &node);

/// True for a node that the executor runs by itself, or that a library has an op for.
bool canRun(const Node &node, const OpLibrary &ops);

} // namespace tftidy::backend
