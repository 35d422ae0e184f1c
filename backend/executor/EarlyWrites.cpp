#include "backend/executor/EarlyWrites.h"

#include "backend/executor/Session.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace tftidy::backend {
namespace {

/// Null unless `maker` is the node of a variable.
const Variable *variableMadeBy(Session &session, const Node &maker) {
  const Tensor &handle = session.memo(maker);
  return handle && (handle.dtype() == DType::Ref || handle.dtype() == DType::Resource)
             ? dynamic_cast<const Variable *>(handle.onlyObject().get())
             : nullptr;
}

/// How many inputs and fetches hold the handle that `maker` gave. Nothing if the variable can be
/// reached in another way: from a second node with its name, or a copy of the handle.
std::optional<unsigned> countHolders(Session &session, const Node &maker) {
  // The session has the variable under its name, and in the one handle that it keeps.
  const Tensor &handle = session.memo(maker);
  if (handle.onlyObject().use_count() != 2)
    return std::nullopt;
  return handle.buffer().UseCount() - 1;
}

/// How many inputs take the output of `source` in the nodes that wait for `writer`.
unsigned countLaterUses(const ExecutionPlan &plan, const ExecutionPlan::Item &writer,
                        const Node &source) {
  llvm::SmallPtrSet<const Input *, 4> uses;
  for (const ExecutionPlan::Edge &edge : writer.edges)
    if (edge.port == ExecutionPlan::control)
      for (const Input &input : plan.items[edge.target].node->inputs)
        if (input.value->node == &source)
          uses.insert(&input);
  return uses.size();
}

/// True if `source` is a variable's node, and nothing but `holders` inputs leads to its numbers.
bool isHeldOnlyBy(Session &session, const Node &source, unsigned holders) {
  const Variable *variable = variableMadeBy(session, source);
  return variable && countHolders(session, source) == holders &&
         (!variable->isInitialized() || variable->read().buffer().UseCount() == 1);
}

/// True if `view` was read straight from a ref variable that nothing is left to write.
bool isSettled(Session &session, const Node &source, const Tensor &view) {
  if (source.role() != Role::Identity || source.inputs.size() != 1)
    return false;
  const Node &maker = *source.inputs.front().value->node;
  return variableMadeBy(session, maker) == view.buffer().liveViewOf &&
         countHolders(session, maker) == 0U;
}

/// Adds the node and all that it needs to `found`, if those are few.
void addIfShallow(const Node &node, llvm::DenseSet<const Node *> &found) {
  constexpr std::size_t mostNodes = 64;
  llvm::SetVector<const Node *> needed;
  needed.insert(&node);
  for (std::size_t next = 0; next < needed.size(); ++next) {
    needed[next]->forEachPredecessor([&](const Node &before) { needed.insert(&before); });
    if (needed.size() > mostNodes)
      return;
  }
  found.insert_range(needed);
}

} // namespace

bool holdsLargeTensor(llvm::ArrayRef<Tensor> tensors) {
  constexpr std::int64_t largeCount = 1 << 18;
  return llvm::any_of(tensors,
                      [](const Tensor &tensor) { return tensor && tensor.count() >= largeCount; });
}

bool isUnobserved(Session &session, const ExecutionPlan &plan, const ExecutionPlan::Item &writer,
                  llvm::ArrayRef<Tensor> inputs) {
  return llvm::all_of(llvm::zip(writer.node->inputs, inputs), [&](const auto &pair) {
    const auto &[input, given] = pair;
    const Node &source = *input.value->node;
    if (holdsObjects(given.dtype()))
      return isHeldOnlyBy(session, source, 1 + countLaterUses(plan, writer, source));
    return !given.buffer().liveViewOf || isSettled(session, source, given);
  });
}

bool isBestRunLate(const ExecutionPlan &plan, const ExecutionPlan::Item &item,
                   llvm::ArrayRef<Tensor> inputs) {
  const Node &node = *item.node;
  if (item.kind != ExecutionPlan::Kind::Op || node.role() != Role::Compute || node.op->isStateful ||
      node.call || item.edges.size() != 1 ||
      plan.items[item.edges.front().target].kind != ExecutionPlan::Kind::Op)
    return false;
  return llvm::any_of(llvm::zip(node.inputs, inputs), [](const auto &pair) {
    const auto &[input, given] = pair;
    const Node &source = *input.value->node;
    return holdsLargeTensor(given) && source.inputs.size() == 1 &&
           source.inputs.front().value->isHandle();
  });
}

std::vector<std::uint32_t> rootsForEarlyWrites(Session &session, const ExecutionPlan &plan) {
  llvm::DenseSet<const Node *> early;
  for (const ExecutionPlan::Item &item : plan.items) {
    if (item.impact != ExecutionPlan::Impact::ChangesVariable)
      continue;
    const Variable *variable = variableMadeBy(session, *item.node->inputs.front().value->node);
    if (variable && holdsLargeTensor(variable->contents()))
      for (const Input &input : item.node->inputs)
        addIfShallow(*input.value->node, early);
  }
  std::vector<std::uint32_t> roots = plan.roots;
  std::ranges::stable_partition(
      roots, [&](std::uint32_t root) { return early.contains(plan.items[root].node); });
  return roots;
}

} // namespace tftidy::backend
