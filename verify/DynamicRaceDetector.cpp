#include "verify/DynamicRaceDetector.h"

namespace tftidy::backend {

const Object *variableBehind(const Tensor &input) {
  if (input.dtype() != DType::Ref && input.dtype() != DType::Resource)
    return input.buffer().liveViewOf;
  return input.count() == 1 ? dynamic_cast<const Variable *>(input.onlyObject().get()) : nullptr;
}

void DynamicRaceDetector::beginStep() {
  histories.clear();
  found.clear();
}

void DynamicRaceDetector::note(const Session &session, const NodeRun &run) {
  const OpSchema &semantics = run.node.op->semantics;
  bool looks = run.node.isOp() && !run.node.call && semantics.effects[0] != Effect::None &&
               semantics.effects[0] != Effect::Probe && !run.node.is(ops::VariableShape) &&
               llvm::is_contained({Role::Compute, Role::Cast, Role::Choice}, semantics.role);
  for (const Tensor &input : looks ? run.inputs : llvm::ArrayRef<Tensor>()) {
    const Object *variable = variableBehind(input);
    if (!variable)
      continue;
    Access access{{session.callers.begin(), session.callers.end()}, run.occasion};
    access.path.push_back(&run.node);
    History &history = histories[variable];
    if (history.write)
      check(*history.write, access);
    if (llvm::is_contained(session.written, variable)) {
      for (const Access &read : history.readsSince)
        check(read, access);
      history = History();
      history.write = std::move(access);
      continue;
    }
    auto &own = history.readsBy[&run.node];
    auto *same = llvm::find_if(
        own, [&](std::size_t index) { return history.readsSince[index].path == access.path; });
    if (same != own.end()) {
      history.readsSince[*same].occasion = access.occasion;
    } else {
      own.push_back(history.readsSince.size());
      history.readsSince.push_back(std::move(access));
    }
  }
}

void DynamicRaceDetector::check(const Access &earlier, const Access &later) {
  auto [first, second] = std::ranges::mismatch(earlier.path, later.path);
  // One call runs its bodies one after another.
  if (first == earlier.path.end() || second == later.path.end() ||
      (*first)->body != (*second)->body)
    return;
  if (!hasPath(**first, **second, earlier.occasion != later.occasion))
    found.insert(*first);
}

bool DynamicRaceDetector::hasPath(const Node &from, const Node &to, bool crossesTrips) {
  auto [entry, isNew] = paths.try_emplace({&from, &to, crossesTrips}, true);
  if (!isNew)
    return entry->second;
  if (search.start != &to || search.crossesTrips != crossesTrips)
    search = {&to, crossesTrips, {{&to, 0}}, 0, llvm::DenseSet<const Node *>()};
  while (!search.seen.contains(&from) && edgesLeft >= 0) {
    if (search.next == search.frontier.size())
      return entry->second = false;
    auto [node, entered] = search.frontier[search.next++];
    int depth = entered + (node->role() == Role::Exit) - (node->role() == Role::Enter);
    if (crossesTrips || depth != 0 || node->role() != Role::NextIteration)
      node->forEachPredecessor([&](const Node &before) {
        --edgesLeft;
        if (search.seen.insert(&before).second)
          search.frontier.emplace_back(&before, depth);
      });
  }
  return true;
}

} // namespace tftidy::backend
