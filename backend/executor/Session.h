#pragma once

#include "backend/executor/ExecutionPlan.h"

#include "llvm/ADT/DenseSet.h"

#include <chrono>
#include <map>

namespace tftidy::backend {

/// One run of a live node.
struct NodeRun {
  const Node &node;
  llvm::ArrayRef<Tensor> inputs;
  llvm::ArrayRef<Tensor> outputs;
  /// Identifies the frame and iteration, as `FrameAndIter` in framework/control_flow.h.
  std::uint64_t occasion;
};

/// One graph and the state that its steps share, as common_runtime/direct_session.cc.
/// Its methods throw `RunFailure`.
class Session {
public:
  using Clock = std::chrono::steady_clock;

  /// A step is stopped after `stepLimit`, or once the process passes the machine's memory limit.
  Session(const Graph &graph, const OpLibrary &ops, DeviceContext &machine, ModelFiles files,
          std::chrono::duration<double> stepLimit);

  /// Runs one step, with a tensor for each of `ends.feeds`. The results never change afterwards.
  /// Steps with the same `seed` draw the same random numbers.
  std::vector<Tensor> run(const ExecutionPlan::Ends &ends, llvm::ArrayRef<Tensor> feeds,
                          std::uint64_t seed);
  /// Runs a function or region, as part of a step.
  std::vector<Tensor> call(const Node &caller, const Body &body, llvm::ArrayRef<Tensor> arguments,
                           std::uint64_t occasion);

  /// Variables, tables and so on, by kind and name.
  using Objects = std::map<std::pair<std::string, std::string>, std::shared_ptr<Object>>;
  const Objects &objects() const { return named; }
  std::shared_ptr<Object> shared(llvm::StringRef kind, llvm::StringRef name,
                                 OpKernelContext::Maker make);
  /// The variable that a node such as a VariableV2 names.
  Variable &variableOf(const Node &maker);
  /// Where a node can keep a tensor that is the same each time that it runs.
  Tensor &memo(const Node &node) { return memos[&node]; }
  /// The same for a constant. As in TensorFlow, an in-place op changes it only for the steps that
  /// have the same ends.
  Tensor &constantOf(const Node &node) {
    return constants[{&node, hasInPlaceOps ? presentPlan : nullptr}];
  }

  /// A tensor that the caller goes on holding, or a copy if the graph could write to it.
  Tensor admit(const Tensor &tensor) const;

  /// The executor reports each live node once it has run.
  void noteRun(const NodeRun &run);

  const Graph &graph;
  DeviceContext &machine;
  const ModelFiles files;
  /// True if an op of the graph writes into its operand. Any buffer may then change.
  const bool hasInPlaceOps;
  /// If set, large writes may run ahead of their turn; see `EarlyWrites`. That needs every variable
  /// of the graph to have been through `variableOf`.
  bool writesEarly = false;
  /// If set, any step that is still running then is stopped.
  std::optional<Clock::time_point> deadline;
  /// If set, this node runs only when no other can.
  const Node *latest = nullptr;
  /// Nodes that are not computed: each waits for its inputs, and gives these outputs.
  llvm::DenseMap<const Node *, std::vector<Tensor>> standIns;
  std::function<void(const NodeRun &)> onRun;
  /// If set, it is told of each object that is made or looked up by its name.
  std::function<void(const Objects::value_type &)> onShared;
  /// The nodes whose calls are under way, outermost first.
  std::vector<const Node *> callers;
  /// While `onRun` is called: the variables that the node may have changed.
  llvm::SmallVector<Variable *, 4> written;
  /// If set, it is called a few times a second during a step, with the number of ops run so far.
  std::function<void(std::uint64_t)> onProgress;

private:
  void checkLimits();

  const OpLibrary &ops;
  std::chrono::duration<double> stepLimit;
  std::map<ExecutionPlan::Ends, ExecutionPlan> stepPlans;
  std::map<std::pair<const Body *, bool>, ExecutionPlan> callPlans; ///< By whether the call prunes.
  Objects named;
  llvm::DenseMap<const Node *, Tensor> memos;
  llvm::DenseMap<std::pair<const Node *, const ExecutionPlan *>, Tensor> constants;
  const ExecutionPlan *presentPlan = nullptr;

  std::uint64_t opsInStep = 0;
  Clock::time_point stepStart;
  Clock::time_point nextCheck;
};

/// The nodes that `ends` need, in called functions too; and those of them that cannot be run.
std::vector<const Node *> nodesRunBy(const Graph &graph, const ExecutionPlan::Ends &ends);
std::vector<const Node *> unrunnableNodes(const Graph &graph, const ExecutionPlan::Ends &ends,
                                          const OpLibrary &ops);

} // namespace tftidy::backend
