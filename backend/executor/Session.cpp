#include "backend/executor/Session.h"

#include "backend/executor/Executor.h"
#include "backend/executor/Watchdog.h"

#include "llvm/ADT/ScopeExit.h"

#include <set>

namespace tftidy::backend {

Session::Session(const Graph &graph, const OpLibrary &ops, DeviceContext &machine, ModelFiles files,
                 std::chrono::duration<double> stepLimit)
    : graph(graph), machine(machine), files(std::move(files)),
      hasInPlaceOps(
          llvm::any_of(graph.nodes, [](const Node *node) { return writesOperand(*node); })),
      ops(ops), stepLimit(stepLimit) {}

Tensor Session::admit(const Tensor &tensor) const {
  return hasInPlaceOps && tensor && !holdsObjects(tensor.dtype()) ? machine.copyOf(tensor) : tensor;
}

std::vector<Tensor> Session::run(const ExecutionPlan::Ends &ends, llvm::ArrayRef<Tensor> feeds,
                                 std::uint64_t seed) {
  assert(feeds.size() == ends.feeds.size() && "each feed has a tensor");
  stepStart = nextCheck = Clock::now();
  opsInStep = 0;
  written.clear();
  auto plan = stepPlans.find(ends);
  if (plan == stepPlans.end()) {
    ExecutionPlan made(ends, ops);
    if (graph.traits.attributesAreComplete)
      made.requireKernels();
    plan = stepPlans.emplace(ends, std::move(made)).first;
  }
  presentPlan = &plan->second;
  std::vector<Tensor> results = execute(*this, plan->second, feeds, seed);
  // A fetched ref, or a view of one, shows every write of the step.
  for (auto [result, fetch] : llvm::zip(results, ends.fetches)) {
    if (std::optional<RunFailure> failure =
            attempt([&] { result = Tensor(dereference(result)); })) {
      failure->node = fetch->node;
      throw std::move(*failure);
    }
    if (result.buffer().liveViewOf)
      result = machine.copyOf(result);
  }
  machine.finish();
  return results;
}

std::vector<Tensor> Session::call(const Node &caller, const Body &body,
                                  llvm::ArrayRef<Tensor> arguments, std::uint64_t occasion) {
  constexpr unsigned deepestCall = 500;
  if (callers.size() == deepestCall)
    failMachine("calls are nested more than {0} deep", deepestCall);
  if (body.isGeneric || !body.result)
    unsupported("{0} cannot be run, as it {1}", body,
                body.isGeneric ? "is a template" : "is not one block of ops");
  require(arguments.size() == body.arguments.size(), "{0} takes {1}, and is given {2}", body,
          pluralize(body.arguments.size(), "argument"), arguments.size());

  std::pair key(&body, prunesCallee(caller));
  auto plan = callPlans.find(key);
  if (plan == callPlans.end())
    plan = callPlans.try_emplace(key, endsOf(body, graph.traits, caller), ops).first;
  callers.push_back(&caller);
  llvm::scope_exit leave([&] { callers.pop_back(); });
  std::vector<Tensor> results = execute(*this, plan->second, arguments, occasion);
  for (auto [result, returned] : llvm::zip(results, body.result->inputs))
    if (!returned.value->isRef() || graph.traits.namesAreKeys)
      result = Tensor(dereference(result));
  return results;
}

std::shared_ptr<Object> Session::shared(llvm::StringRef kind, llvm::StringRef name,
                                        OpKernelContext::Maker make) {
  Objects::key_type key(kind, name);
  auto found = named.find(key);
  if (found == named.end())
    found = named.emplace(std::move(key), make()).first;
  if (onShared)
    onShared(*found);
  return found->second;
}

Variable &Session::variableOf(const Node &maker) {
  Tensor handle;
  OpKernelContext making(*this, maker, {}, handle, 0);
  (*ops.find(*maker.op))(making);
  return static_cast<Variable &>(*handle.onlyObject());
}

void Session::noteRun(const NodeRun &run) {
  ++opsInStep;
  if (onRun)
    onRun(run);
  written.clear();
  if (Clock::now() >= nextCheck)
    checkLimits();
}

void Session::checkLimits() {
  using namespace std::chrono_literals;
  nextCheck = Clock::now() + 10ms;
  if (nextCheck - stepStart > stepLimit + 10ms)
    failMachine("the step was stopped after {0} s; see --time-limit",
                llvm::formatv("{0:f1}", stepLimit.count()).str());
  if (deadline && Clock::now() > *deadline) {
    RunFailure failure(RunFailure::Kind::Machine, "the budget ran out; see --budget");
    failure.isOverBudget = true;
    throw std::move(failure);
  }
  if (peakMemoryBytes() > machine.memoryLimit())
    failMachine("the run passed the limit of {0} MB; see --memory-limit",
                machine.memoryLimit() >> 20);
  if (onProgress)
    onProgress(opsInStep);
}

std::vector<const Node *> nodesRunBy(const Graph &graph, const ExecutionPlan::Ends &ends) {
  std::set<std::pair<const Body *, bool>> calls;
  std::vector<const Node *> nodes = nodesNeededBy(ends);
  llvm::DenseSet<const Node *> inCallees;
  for (std::size_t next = 0; next < nodes.size(); ++next) { // NOLINT(modernize-loop-convert)
    const Node &caller = *nodes[next];
    if (!caller.call || caller.call->kind == CallKind::Opaque)
      continue;
    for (const Invocation &invocation : caller.call->invocations)
      if (invocation.body && calls.emplace(invocation.body, prunesCallee(caller)).second)
        for (const Node *node : nodesNeededBy(endsOf(*invocation.body, graph.traits, caller)))
          if (inCallees.insert(node).second)
            nodes.push_back(node);
  }
  return nodes;
}

std::vector<const Node *> unrunnableNodes(const Graph &graph, const ExecutionPlan::Ends &ends,
                                          const OpLibrary &ops) {
  std::vector<const Node *> nodes = nodesRunBy(graph, ends);
  llvm::erase_if(nodes, [&](const Node *node) { return canRun(*node, ops); });
  return nodes;
}

} // namespace tftidy::backend
