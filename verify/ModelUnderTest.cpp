#include "verify/ModelUnderTest.h"

#include "verify/Renamings.h"

namespace tftidy::backend {

static std::string labelOf(const Variable &variable) { return "variable " + quote(variable.name); }

/// False for a node that only passes a variable on, or gives it its first value.
static bool usesInputs(const Node &node) {
  return node.isOp() && !node.call && node.op->semantics.effects[0] != Effect::Probe &&
         llvm::is_contained({Role::Compute, Role::Cast, Role::Choice, Role::ShapeOnly},
                            node.role()) &&
         !isInitializer(&node);
}

ModelUnderTest::ModelUnderTest(const LoadedModel &model, std::uint64_t seed) : player(model) {
  for (const Node *node : model.graph.nodes)
    if (isVariable(*node))
      std::ignore = attempt([&] { player.session.variableOf(*node); });
  Scenario steps = player.loadingSteps();
  player.check(steps);
  player.session.onRun = [&](const NodeRun &run) { loaders.insert(&run.node); };
  for (const ScenarioStep &step : steps)
    if (std::optional<RunFailure> failure = attempt([&] { player.play(step, seed); }))
      throw failureOfStep(step, *failure);
}

std::map<std::string, Variable *> ModelUnderTest::variables() const {
  std::map<std::string, Variable *> all;
  for (const auto &[key, object] : player.session.objects())
    if (auto *variable = dynamic_cast<Variable *>(object.get()))
      if (!all.try_emplace(labelOf(*variable), variable).second)
        all["resource " + labelOf(*variable)] = variable;
  return all;
}

Outcome ModelUnderTest::play(const Trial &trial, Watcher watches, bool tracesWrites) {
  Session &session = player.session;
  Outcome outcome;
  NodeMap<bool> hasRun(session.graph);
  llvm::DenseSet<llvm::StringRef> targets(trial.step.targets.begin(), trial.step.targets.end());
  // What a ref variable holds may change, so it is copied. Watching keeps only the start of a large
  // tensor, as that is often a whole variable, which is compared anyway.
  auto snapshot = [&](const Tensor &tensor, bool isWhole) {
    constexpr std::int64_t mostWatched = 1 << 15;
    const Tensor &value = dereference(tensor);
    if (!isWhole && value.count() > mostWatched)
      return session.machine.copyOf(value.reshaped({value.count()}).rows(0, mostWatched));
    return value.buffer().liveViewOf ? session.machine.copyOf(value) : value;
  };
  auto record = [&](const Node &node, std::string what, std::uint64_t occasion,
                    const Tensor &value) {
    if (value && (!holdsObjects(value.dtype()) || value.dtype() == DType::Ref))
      std::ignore = attempt([&] {
        outcome.events.push_back(
            {&node,
             std::move(what),
             occasion,
             {snapshot(value, tracesWrites || session.standIns.contains(&node))}});
      });
  };
  llvm::DenseSet<const Node *> fetched;
  if (trial.step.assignments.empty())
    std::ignore = attempt([&] {
      for (const Value *fetch : player.entrances.resolve(trial.step).fetches)
        fetched.insert(fetch->node);
    });
  llvm::DenseSet<const Object *> used;
  auto noteUses = [&](llvm::ArrayRef<Tensor> tensors) {
    for (const Tensor &tensor : tensors)
      if (const Object *variable = tensor ? variableBehind(tensor) : nullptr)
        used.insert(variable);
  };
  session.onRun = [&](const NodeRun &run) {
    const auto &[node, inputs, outputs, occasion] = run;
    // A read that is run only as a target gives its value to nothing.
    if (!readsWholeVariable(node) || !targets.contains(node.name))
      raceDetector.note(session, run);
    if (usesInputs(node))
      noteUses(inputs);
    if (fetched.contains(&node))
      noteUses(outputs);
    // What a stand-in gives is the same in both graphs, which is right only if its inputs are.
    if (session.standIns.contains(&node)) {
      for (auto [index, input] : llvm::enumerate(inputs))
        record(node, formatMessage("input {0} of {1}", index, node), occasion, input);
      return;
    }
    if (!hasRun[node])
      outcome.nodesRun.push_back(&node);
    hasRun[node] = true;
    for (const Variable *variable :
         tracesWrites ? llvm::ArrayRef(session.written) : llvm::ArrayRef<Variable *>())
      if (variable->isInitialized())
        outcome.events.push_back({&node,
                                  labelOf(*variable),
                                  variable->version,
                                  {snapshot(variable->read(), /*isWhole=*/true)}});
    if (!watches || !node.hasName || !watches(node))
      return;
    for (auto [port, output] : llvm::enumerate(outputs))
      record(node, quote(formatMessage("{0}:{1}", node.name, port)), occasion, output);
  };
  for (const std::string &name : trial.cleared)
    if (const Node *variable = player.entrances.findVariable(name))
      std::ignore = attempt([&] { session.variableOf(*variable).reset(); });
  session.latest = trial.latest;
  raceDetector.beginStep();
  outcome.failure = attempt([&] { outcome.fetches = player.play(trial.step, trial.seed); });
  session.onRun = nullptr;
  outcome.racers = raceDetector.leaders();

  for (const auto &[name, variable] : variables()) {
    // That a ref variable with no elements needs no initialiser shows only when it is used.
    outcome.state[name] = variable->wasAssigned() ? variable->contents() : std::vector<Tensor>();
    if (used.contains(variable))
      outcome.usedVariables.insert(name);
  }
  for (const auto &[key, object] : session.objects())
    if (!key.second.empty() && !dynamic_cast<Variable *>(object.get()))
      outcome.state[key.first + " " + quote(key.second)] = object->contents();
  return outcome;
}

void ModelUnderTest::adoptVariablesOf(const ModelUnderTest &other) {
  DeviceContext &machine = player.session.machine;
  std::map<std::string, Variable *> theirs = other.variables();
  for (const auto &[name, variable] : variables()) {
    auto found = theirs.find(name);
    if (found == theirs.end() || found->second->dtype != variable->dtype)
      continue;
    variable->reset();
    if (found->second->wasAssigned())
      variable->assign(machine, machine.copyOf(found->second->read()), false);
  }
}

} // namespace tftidy::backend
