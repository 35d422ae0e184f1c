#pragma once

#include "backend/executor/Session.h"
#include "backend/executor/Watchdog.h"
#include "backend/scenario/DefaultSaver.h"
#include "backend/scenario/NameResolver.h"

namespace tftidy::backend {

/// A model, and what it is to be run with. All of it must outlive its runners.
struct LoadedModel {
  const Graph &graph;
  Signatures signatures;
  const OpLibrary &ops;
  DeviceContext &machine;
  ModelFiles files;
  std::chrono::duration<double> stepLimit;
  /// If set, it is told now and then how many ops the present step has run.
  std::function<void(llvm::StringRef step, std::uint64_t ops)> onProgress;
  /// If set, a watchdog calls it.
  Watchdog::Alarm onOverrun;
  /// What is restored if the model has no saver.
  std::vector<model::SavedVariable> savedVariables;
  /// If set, any step that is still running then is stopped.
  std::optional<Session::Clock::time_point> deadline = {};
};

/// True if the model has a saver to restore a checkpoint with, or a loader would make one.
bool hasSaver(const LoadedModel &model);

/// Runs the steps of a scenario in one session. Its methods throw `RunFailure`.
class ScenarioRunner {
public:
  explicit ScenarioRunner(const LoadedModel &subject);

  /// What TensorFlow's loader does before the first step: restore the checkpoint if there is one,
  /// and run a SavedModel's init op. Fails if the loader would refuse the model.
  Scenario loadingSteps() const;
  /// Fails, before anything runs, if a name is wrong or an op has no lowering. It lists them all.
  void check(llvm::ArrayRef<ScenarioStep> steps) const;
  /// Returns the fetches. Steps with the same `seed` draw the same random numbers.
  std::vector<Tensor> play(const ScenarioStep &step, std::uint64_t seed);

  const LoadedModel &subject;
  const NameResolver entrances;
  Session session;

private:
  Tensor adapt(const Value &target, const Tensor &given);
  Tensor bind(const Node &argument);
  Tensor holdInVariable(llvm::StringRef name, bool isRef, const Tensor &value,
                        bool isOnlyFirstValue);

  std::unique_ptr<Watchdog> watchdog;
};

/// "Foo (2 nodes, such as 'a'), Bar ('b')".
std::string spellOps(llvm::ArrayRef<const Node *> nodes);

} // namespace tftidy::backend
