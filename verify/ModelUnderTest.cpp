#include "verify/ModelUnderTest.h"

#include "verify/Renamings.h"

namespace tftidy::backend {

/// False for a node that only passes a variable on, or gives it its first value.
static bool usesInputs(const Node &node) {
  return node.isOp() && !node.call && node.op->semantics.effects[0] != Effect::Probe &&
         llvm::is_contained({Role::Compute, Role::Cast, Role::Choice, Role::ShapeOnly},
                            node.role()) &&
         !isInitializer(&node);
}

/// Returns the nodes that loading ran.
static llvm::DenseSet<const Node *> load(ScenarioRunner &player, std::uint64_t seed) {
  Session &session = player.session;
  for (const Node *node : session.graph.nodes)
    if (isVariable(*node))
      std::ignore = attempt([&] { session.variableOf(*node); });
  session.writesEarly = true;
  Scenario steps = player.loadingSteps();
  player.check(steps);
  llvm::DenseSet<const Node *> loaders;
  session.onRun = [&](const NodeRun &run) { loaders.insert(&run.node); };
  for (const ScenarioStep &step : steps)
    if (std::optional<RunFailure> failure = attempt([&] { player.play(step, seed); }))
      throw failureOfStep(step, *failure);
  session.onRun = nullptr;
  return loaders;
}

ModelUnderTest::ModelUnderTest(const LoadedModel &model, std::uint64_t seed)
    : player(model), loaders(load(player, seed)), state(player.session) {}

Outcome ModelUnderTest::play(const Trial &trial, Watcher watches, bool tracesWrites) {
  Session &session = player.session;
  Outcome outcome{.state = &state};
  llvm::DenseSet<const Node *> hasRun;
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
    state.reach(outputs);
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
    if (hasRun.insert(&node).second)
      outcome.nodesRun.push_back(&node);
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
  state.beginStep();
  auto reachVariable = [&](const std::string &name, bool clears) {
    if (const Node *maker = player.entrances.findVariable(name))
      std::ignore = attempt([&] {
        Variable &variable = session.variableOf(*maker);
        state.reach(variable);
        if (clears)
          variable.reset();
      });
  };
  for (const std::string &name : trial.cleared)
    reachVariable(name, /*clears=*/true);
  for (const auto &[name, value] : trial.step.assignments)
    reachVariable(name, /*clears=*/false);
  session.latest = trial.latest;
  raceDetector.beginStep();
  outcome.failure = attempt([&] { outcome.fetches = player.play(trial.step, trial.seed); });
  session.onRun = nullptr;
  outcome.racers = raceDetector.leaders();
  state.endStep();
  for (const Object *variable : used)
    if (llvm::StringRef name = state.nameOf(variable); !name.empty())
      outcome.usedVariables.emplace(name);
  return outcome;
}

void ModelUnderTest::adoptVariablesOf(const ModelUnderTest &other) {
  DeviceContext &machine = player.session.machine;
  std::set<std::string> names;
  for (const ModelState *side : {&std::as_const(state), &other.state})
    llvm::copy(side->namesReached(), std::inserter(names, names.end()));
  for (const std::string &name : names) {
    Variable *own = state.findVariable(name);
    const Variable *theirs = other.state.findVariable(name);
    if (!own || !theirs || own->dtype != theirs->dtype)
      continue;
    own->reset();
    if (theirs->wasAssigned())
      own->assign(machine, machine.copyOf(theirs->read()), false);
  }
}

} // namespace tftidy::backend
