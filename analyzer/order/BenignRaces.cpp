#include "analyzer/order/BenignRaces.h"

#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Initialization.h"
#include "analyzer/state/BufferProvenance.h"
#include "analyzer/state/Liveness.h"

namespace tftidy {
namespace {

/// False for the state whose users do not depend on the order of their accesses: the elements of
/// a TensorArray are written once and passed along with a flow value, the gradient loop pops what
/// its forward loop pushes, and a shuffling queue has no order.
bool hasOrder(const Access &access) {
  StateKind kind = access.leaf->op->semantics.takes;
  return kind != StateKind::TensorArray && kind != StateKind::Stack &&
         !access.resource->declaration().has(Trait::Shuffles);
}

/// The write whose result the node reads back from a resource variable; null if it is no such read.
const Node *writeReadBackBy(const Node &node) {
  if (!node.is(ops::ReadVariableOp) || node.outputs.size() != 1 || node.inputs.empty())
    return nullptr;
  const Node *const *write = llvm::find_if(node.controls, [&](const Node *control) {
    return isWrite(control->op->semantics.effects[0]) && !control->inputs.empty() &&
           &lookThroughCopies(*control->inputs.front().value) ==
               &lookThroughCopies(*node.inputs.front().value);
  });
  return write == node.controls.end() ? nullptr : *write;
}

/// Python reads a resource variable back after a write, also where it only wants to wait for that.
bool isUnusedReadBack(const Node &node) {
  return writeReadBackBy(node) && node.outputs.front().uses.empty();
}

/// True if `read` reads back a write that itself races with `write`, which is then the one cause.
bool followsFromWriteRace(const Access &read, const Access &write, Analyses &analyses) {
  const Node *own = writeReadBackBy(*read.node);
  return own && conflict(own->op->semantics.effects[0], write.effect) &&
         !analyses.get<HappensBefore>().areOrdered(*own, *write.node);
}

/// True for a read that is passed on, or is inside a loop, and whose numbers nothing looks at. A
/// migrated graph has such reads, to keep the order that they stand for.
bool isOnlyWaitedFor(const Node &node, Analyses &analyses) {
  if (!node.is(ops::ReadVariableOp) || node.outputs.size() != 1)
    return false;
  const Frame *frame = analyses.get<Frames>().of(node);
  return (!node.outputs.front().uses.empty() || (frame && frame->parent)) &&
         !analyses.get<Liveness>().contains(node.outputs.front());
}

/// True for the size of a queue that is only scaled and logged, as `tf.train.batch` does to show
/// how full its queue is. Any order gives a true figure.
bool isOnlyLogged(const Node &read, const Steps &steps) {
  constexpr int longestFormula = 8;
  if (read.op->semantics.takes != StateKind::Queue)
    return false;
  const Node *node = &read;
  for (int length = 0; length < longestFormula; ++length) {
    if (steps.isAskedFor(*node) || node->outputs.size() != 1 ||
        node->outputs.front().uses.size() != 1)
      return false;
    node = node->outputs.front().uses.front().node;
    if (!node->op->semantics.isElementwise && node->role() != Role::Identity)
      return node->is(ops::ScalarSummary, ops::WriteScalarSummary);
  }
  return false;
}

/// The same for one step: a read that it only waits for may serve another step with its numbers.
bool isOnlyWaitedForWith(const Access &read, const Access &write, Analyses &analyses) {
  const Node &node = *read.node;
  return node.is(ops::ReadVariableOp) && node.outputs.size() == 1 &&
         !node.outputs.front().uses.empty() &&
         !analyses.get<Liveness>().isObservedWith(node.outputs.front(), *write.node);
}

} // namespace

bool canRace(const Access &access, Analyses &analyses) {
  if (access.effect != Effect::Read)
    return isWrite(access.effect) && hasOrder(access);
  const Steps &steps = analyses.get<Steps>();
  return hasOrder(access) && !isOnlyWaitedFor(*access.leaf, analyses) &&
         !isOnlyLogged(*access.leaf, steps) &&
         (!isUnusedReadBack(*access.leaf) || steps.isAskedFor(*access.leaf));
}

bool isBenignPair(const Access &first, const Access &second, Analyses &analyses) {
  bool assigns = second.effect == Effect::Assign;
  // A table that is filled twice must get the same entries twice, or the second op fails.
  if (first.effect == Effect::Assign && assigns && first.resource->isImmutableTable())
    return true;
  // `initialized_value()` reads the variable or else its initial value, and both are the same.
  if (first.isProbed && first.effect == Effect::Read && assigns)
    return true;
  // Only a first or an unchecked assignment changes a variable's shape.
  return first.leaf->is(ops::VariableShape) && second.effect != Effect::Destroy &&
         (!assigns || (second.leaf->boolAttribute("validate_shape") == true &&
                       !isInitializer(second, analyses.get<Accesses>())));
}

bool isUnseenRace(const Access &read, const Access &write, Analyses &analyses) {
  return isOnlyWaitedForWith(read, write, analyses) || followsFromWriteRace(read, write, analyses);
}

} // namespace tftidy
