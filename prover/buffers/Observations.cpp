#include "prover/buffers/Observations.h"

#include "analyzer/DisplayNames.h"
#include "prover/buffers/BufferFlow.h"
#include "prover/terms/Anchors.h"
#include "prover/terms/Describe.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::prover {
namespace {

using Kind = Observation::Kind;

/// What it takes from the budget to remember one capture of one tensor.
constexpr std::uint64_t costOfCapture = 32;

Capture captureOf(const Symbol &original, const Symbol &fixed) {
  return {.handle = original.handle,
          .takenInOriginal = original.takenAt,
          .takenInFixed = fixed.takenAt,
          .snapshot = fixed.readAt ? fixed.readAt : fixed.copiedAt};
}

/// `capture`, after the nodes that the fix has on the way to an operand.
Capture updated(Capture capture, const Symbol &fixed) {
  if (fixed.readAt || !capture.snapshot)
    capture.snapshot = fixed.readAt ? fixed.readAt : fixed.copiedAt;
  return capture;
}

class ObservationFinder {
public:
  ObservationFinder(Correspondence &proof, Variables &variables, Observations &found)
      : proof(proof), variables(variables), flow(proof), found(found) {}

  Outcome followBuffers() {
    proof.forEachPair([&](const Node &before, const Node &after) {
      for (std::uint32_t index = 0; index < before.inputs.size(); ++index)
        if (Symbol symbol = proof.original.operand(before, index); symbol.isContent())
          pass(captureOf(symbol, operandInFixed(after, index, proof)), {&before, index}, true);
      return gap.has_value();
    });
    while (!pending.empty() && !gap) {
      auto [value, capture] = pending.pop_back_val();
      for (Use use : flow.usesOf(*value)) {
        const Node &after = *proof.original.counterparts[*use.node];
        pass(updated(capture, operandInFixed(after, use.index, proof)), use, false);
      }
    }
    return gap ? gap : checkAssignedBuffers();
  }

  void addFetches(const StepPair &step) {
    for (auto [before, after] : step.fetched) {
      Symbol original = fetchedSymbol(*before, proof.original);
      Symbol fixed = fetchedSymbol(*after, proof.fixed);
      auto add = [&](Capture capture) {
        found.all.push_back({.kind = Kind::EndOfStep,
                             .capture = capture,
                             .consumer = after->node,
                             .inOriginal = before->node,
                             .step = &step});
      };
      if (original.isContent())
        add(captureOf(original, fixed));
      else if (auto known = found.captures.find(original.source); known != found.captures.end())
        for (const Capture &capture : known->second)
          add(updated(capture, fixed));
    }
  }

private:
  void fail(Use use, const Capture &capture, llvm::StringRef reason) {
    const Node &after = *proof.original.counterparts[*use.node];
    gap = Gap{use.node, displayName(use),
              formatMessage("it may be the buffer that {0} takes from a ref variable, {1}",
                            *capture.takenInOriginal, reason),
              describe(*use.node, proof.original), describe(after, proof.fixed)};
  }

  void pass(const Capture &capture, Use use, bool isDirect) {
    const Node &before = *use.node;
    const Node &after = *proof.original.counterparts[before];
    if (!proof.budget.spend() || variables.namedBy(capture.handle).empty())
      return;
    BufferFlow::Transfer transfer = flow.transferAt(use);
    if (transfer.isOverwritten && capture.snapshot)
      return fail(use, capture, "and the op may write to it");
    if (transfer.isUsedDifferently && !capture.snapshot && isWritten(capture, nullptr))
      return fail(use, capture, "which one model keeps where the other copies it");
    if (transfer.isOverwritten)
      overwritten.insert_range(variables.namedBy(capture.handle));
    if (capture.snapshot)
      snapshots.try_emplace(capture.handle, use, capture);

    Observation observation{.kind = transfer.looksAtNumbers ? Kind::Numbers : Kind::Shape,
                            .capture = capture,
                            .consumer = &after,
                            .inOriginal = &before,
                            .isDirect = isDirect};
    bool leavesFunction =
        before.kind == NodeKind::Return && !variables.callersOf(*before.body).empty();
    if (transfer.isKept || leavesFunction) {
      observation.kind = Kind::Kept;
      keepsLiveBuffer |= !capture.snapshot;
    }
    if (!before.op->semantics.isDataflowControl() || before.role() == Role::LoopCond)
      found.all.push_back(observation);

    llvm::SmallVector<Capture, 2> passed = {capture};
    passed[0].isFromContainer |= transfer.isThroughContainer;
    if (before.op->semantics.isDataflowControl() && capture.snapshot && !capture.isFromContainer)
      passed = throughLoop(observation);
    for (const Value *holder : transfer.holders)
      for (const Capture &each : passed)
        hold(*holder, each);
  }

  /// The captures that come out of a control flow op.
  llvm::SmallVector<Capture, 2> throughLoop(Observation observation) {
    const Node &node = *observation.consumer;
    Capture capture = observation.capture;
    bool isExit = node.role() == Role::Exit;
    bool endsIteration = isExit || node.role() == Role::NextIteration;
    if (!endsIteration && !hasBackEdge(node))
      return {capture};
    const Frames &frames = proof.fixed.analyses.get<Frames>();
    const Frame *loop = frames.of(isExit ? *node.inputs[0].value->node : node);
    if (!isWritten(capture, loop) || (capture.onlyIn && !isWithin(loop, *capture.onlyIn)))
      return {capture};

    if (endsIteration) {
      observation.kind = Kind::EndOfIteration;
      observation.capture.onlyIn = loop;
      observation.leaving = {observation.inOriginal->inputs[0].value, node.inputs[0].value};
      found.all.push_back(observation);
    }
    llvm::SmallVector<Capture, 2> passed;
    if (!endsIteration)
      passed.push_back({.handle = capture.handle,
                        .takenInOriginal = observation.inOriginal,
                        .takenInFixed = &node,
                        .snapshot = &node,
                        .onlyIn = loop});
    if (!capture.exceptIn || !isWithin(loop, *capture.exceptIn))
      capture.exceptIn = loop;
    if (capture.onlyIn != loop || node.role() == Role::NextIteration)
      passed.push_back(capture);
    return passed;
  }

  /// Anywhere, if `loop` is null.
  bool isWritten(const Capture &capture, const Frame *loop) {
    return llvm::any_of(variables.namedBy(capture.handle), [&](const Variable *variable) {
      return variable->isUnknown() || llvm::any_of(variable->writes, [&](const Write &write) {
               return !proof.budget.spend() || !loop ||
                      isWithin(proof.orderIn(proof.original).loopOf(*write.node), *loop);
             });
    });
  }

  void hold(const Value &value, const Capture &capture) {
    auto &held = found.captures[&value];
    if (!proof.budget.spend(costOfCapture + (held.size() / 4)) || llvm::is_contained(held, capture))
      return;
    held.push_back(capture);
    pending.emplace_back(&value, capture);
  }

  Outcome checkAssignedBuffers() {
    for (const auto &[handle, first] : snapshots)
      for (const Variable *variable : variables.namedBy(handle))
        if (overwritten.contains(variable) || overwritten.contains(&variables.unknown()))
          fail(first.first, first.second, "and another op may write to that");
    if (gap || !keepsLiveBuffer)
      return gap;
    // `Assign` copies its value, and `AssignVariableOp` keeps the buffer.
    return proof.forEachPair([&](const Node &before, const Node &after) -> Outcome {
      if (!before.is(ops::Assign) || !after.is(ops::AssignVariableOp) ||
          proof.fixed.operand(after, 1).copiedAt || !flow.mayComeFromState(*before.inputs[1].value))
        return std::nullopt;
      return Gap{&before, displayName(before),
                 "its value may be a ref variable's buffer that some state has kept, and the "
                 "resource would share it",
                 describe(before, proof.original), describe(after, proof.fixed)};
    });
  }

  Correspondence &proof;
  Variables &variables;
  BufferFlow flow;
  Observations &found;
  llvm::SmallVector<std::pair<const Value *, Capture>, 0> pending;
  llvm::DenseSet<const Variable *> overwritten;
  llvm::MapVector<Term, std::pair<Use, Capture>> snapshots;
  bool keepsLiveBuffer = false;
  Outcome gap;
};

} // namespace

bool isWithin(const Frame *loop, const Frame &outer) {
  while (loop && loop->parent && loop->name != outer.name)
    loop = loop->parent;
  return loop && loop->parent;
}

Outcome findObservations(Correspondence &proof, Variables &variables,
                         llvm::ArrayRef<StepPair> steps, Observations &found) {
  ObservationFinder finder(proof, variables, found);
  if (Outcome gap = finder.followBuffers())
    return gap;
  for (const StepPair &step : steps)
    finder.addFetches(step);
  return std::nullopt;
}

} // namespace tftidy::prover
