#include "prover/buffers/Windows.h"

#include "prover/order/Guards.h"

namespace tftidy::prover {

using Kind = Observation::Kind;

/// True for a write that reads each element of its operand before it writes that element, so that
/// the operand may be the variable's own buffer.
static bool writesElementwise(const Node &write) {
  auto isHandle = [](const Input &input) { return input.wantsRef() || input.wantsResource(); };
  return !write.call && !write.has(Trait::SparseAccess) &&
         write.op->semantics.effects[0] != Effect::Unknown &&
         llvm::count_if(write.inputs, isHandle) == 1;
}

Window::Window(const Observation &observation, const Variable &variable, const Side &side,
               const Node &start, Correspondence &proof)
    : observation(observation), capture(observation.capture), terms(proof.terms),
      order(proof.orderIn(side)), start(start) {
  bool isFixed = &side == &proof.fixed;
  end = isFixed ? observation.consumer : observation.inOriginal;
  guard = order.guardOf(*end);
  if (const Value *leaving = observation.leaving[isFixed ? 1 : 0]) {
    end = leaving->node;
    guard = order.guardOf(*leaving);
  }
  if (variable.isTemporary()) {
    temporary = variable.declarations.front();
    temporary = isFixed ? proof.original.counterparts[*temporary] : temporary;
  }
}

bool Window::hasOwnInstances(const Frame &loop) const {
  return temporary && order.isInside(*temporary, loop);
}

bool Window::sharesLoopWith(const Node &write) const {
  for (const Frame *loop = order.loopOf(write); loop; loop = MustOrder::outerLoopOf(*loop))
    if (order.isInside(start, *loop) || order.isInside(*end, *loop))
      return true;
  return false;
}

bool Window::excludes(const Node &write) {
  const Frame *innermost = order.loopOf(write);
  if ((capture.onlyIn && !isWithin(innermost, *capture.onlyIn)) ||
      excludeForWholeStep(order.guardOf(write), guard, terms) ||
      excludeForWholeStep(order.guardOf(write), order.guardOf(start), terms))
    return true;
  for (const Frame *loop = innermost; loop; loop = MustOrder::outerLoopOf(*loop)) {
    bool isLeftToOtherCapture = (capture.exceptIn && isWithin(loop, *capture.exceptIn)) ||
                                (capture.onlyIn && !isWithin(loop, *capture.onlyIn));
    if (!isLeftToOtherCapture && !hasOwnInstances(*loop) && !excludesOtherIterations(write, *loop))
      return false;
  }
  return (capture.exceptIn && isWithin(innermost, *capture.exceptIn)) ||
         excludesSameIteration(write);
}

bool Window::excludesOtherIterations(const Node &write, const Frame &loop) {
  bool hasStart = order.isInside(start, loop);
  bool hasEnd = order.isInside(*end, loop);
  if (!hasStart && !hasEnd)
    return true;
  if (!hasStart || !hasEnd || capture.isFromContainer || observation.kind == Kind::Kept)
    return false;
  bool isInductionLoop = capture.onlyIn && capture.onlyIn->name == loop.name;
  // By the induction hypothesis, the Merge's tensor shows all earlier iterations. Whoever looks at
  // the tensor that leaves an iteration answers for the later ones.
  return ((isInductionLoop && hasBackEdge(start)) ||
          order.isBeforeLaterIterations(write, start, loop)) &&
         ((isInductionLoop && observation.kind == Kind::EndOfIteration) ||
          order.isBeforeLaterIterations(*end, write, loop));
}

bool Window::excludesSameIteration(const Node &write) {
  if (exclude(order.guardOf(write), guard, terms) || order.areExclusive(write, start))
    return true;
  if (&write == end && observation.endsAtConsumer())
    return writesElementwise(write);
  // A ref that is fetched is dereferenced after the node that gives it.
  if (&write == &start)
    return observation.kind == Kind::EndOfStep;
  return order.isBefore(write, start) ||
         (observation.endsAtConsumer() && order.isBefore(*end, write));
}

} // namespace tftidy::prover
