#include "backend/verify/Side.h"

namespace tftidy::backend {

static std::string labelOf(const Variable &variable) { return "variable " + quote(variable.name); }

Side::Side(const Subject &subject, std::uint64_t seed) : player(subject) {
  for (const Node *node : subject.graph.nodes)
    if (isVariable(*node))
      std::ignore = attempt([&] { player.session.variableOf(*node); });
  Scenario steps = player.loadingSteps();
  player.check(steps);
  player.session.onRun = [&](const NodeRun &run) { loaders.insert(&run.node); };
  for (const ScenarioStep &step : steps)
    if (std::optional<RunFailure> failure = attempt([&] { player.play(step, seed); }))
      throw RunFailure(failure->kind, say("{0} failed: {1}", step.title, failure->message()));
}

std::map<std::string, Variable *> Side::variables() const {
  std::map<std::string, Variable *> all;
  for (const auto &[key, object] : player.session.objects())
    if (auto *variable = dynamic_cast<Variable *>(object.get()))
      if (!all.try_emplace(labelOf(*variable), variable).second)
        all["resource " + labelOf(*variable)] = variable;
  return all;
}

Outcome Side::play(const Trial &trial, Watcher watches, bool tracesWrites) {
  Session &session = player.session;
  Outcome outcome;
  NodeMap<bool> hasRun(session.graph);
  llvm::DenseSet<llvm::StringRef> targets(trial.step.targets.begin(), trial.step.targets.end());
  // What a ref variable holds may change, so it is copied. Watching keeps only the start of a large
  // tensor, as that is often a whole variable, which is compared anyway.
  auto snapshot = [&](const Tensor &tensor) {
    constexpr std::int64_t mostWatched = 1 << 18;
    const Tensor &value = dereference(tensor);
    if (!tracesWrites && value.count() > mostWatched)
      return session.machine.copyOf(value.reshaped({value.count()}).rows(0, mostWatched));
    return value.buffer().liveViewOf ? session.machine.copyOf(value) : value;
  };
  session.onRun = [&](const NodeRun &run) {
    const auto &[node, inputs, outputs, occasion] = run;
    // A read that is run only as a target gives its value to nothing.
    if (node.op->name != "ReadVariableOp" || !targets.contains(node.name))
      hazards.note(session, run);
    if (!hasRun[node])
      outcome.nodesRun.push_back(&node);
    hasRun[node] = true;
    for (const Variable *variable :
         tracesWrites ? llvm::ArrayRef(session.written) : llvm::ArrayRef<Variable *>())
      if (variable->isInitialized())
        outcome.events.push_back(
            {&node, labelOf(*variable), variable->version, {snapshot(variable->read())}});
    if (!watches || !node.hasName || !watches(node))
      return;
    for (auto [port, output] : llvm::enumerate(outputs))
      if (output && (!holdsObjects(output.dtype()) || output.dtype() == DType::Ref))
        std::ignore = attempt([&] {
          outcome.events.push_back(
              {&node, quote(say("{0}:{1}", node.name, port)), occasion, {snapshot(output)}});
        });
  };
  for (const std::string &name : trial.cleared)
    if (const Node *variable = player.entrances.findVariable(name))
      std::ignore = attempt([&] { session.variableOf(*variable).destroy(); });
  session.latest = trial.latest;
  hazards.beginStep();
  outcome.failure = attempt([&] { outcome.fetches = player.play(trial.step, trial.seed); });
  session.onRun = nullptr;
  outcome.racers = hazards.leaders();

  for (const auto &[name, variable] : variables())
    outcome.state[name] = variable->contents();
  for (const auto &[key, object] : session.objects())
    if (!key.second.empty() && !dynamic_cast<Variable *>(object.get()))
      outcome.state[key.first + " " + quote(key.second)] = object->contents();
  return outcome;
}

void Side::adoptVariablesOf(const Side &other) {
  Machine &machine = player.session.machine;
  std::map<std::string, Variable *> theirs = other.variables();
  for (const auto &[name, variable] : variables()) {
    auto found = theirs.find(name);
    if (found == theirs.end() || found->second->dtype != variable->dtype)
      continue;
    variable->destroy();
    if (found->second->isInitialized())
      variable->assign(machine, machine.copyOf(found->second->read()), false);
  }
}

} // namespace tftidy::backend
