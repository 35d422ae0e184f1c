#include "prover/buffers/Interference.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/state/Shapes.h"
#include "prover/buffers/Windows.h"

namespace tftidy::prover {
namespace {

using Kind = Observation::Kind;

constexpr llvm::StringLiteral setUpFirst =
    "A variable's initialiser and the restore op run before any step that keeps its buffer.";
constexpr llvm::StringLiteral unsetWhenInitialised =
    "A variable is not yet set when one step runs both its initialiser and `initialized_value()`.";

/// Writes of which each needs the one before, so that a binary search finds those in a window.
using Chain = llvm::SmallVector<Write, 1>;
/// How many of the latest chains a write tries to join.
constexpr std::size_t chainsTried = 4;

std::string nameOf(const Variable &variable) {
  return variable.isUnknown() ? "a ref that could not be traced"
                              : "the variable " + displayName(*variable.declarations.front());
}

class InterferenceCheck {
public:
  InterferenceCheck(Correspondence &proof, Variables &variables, std::vector<Race> &races)
      : proof(proof), variables(variables), races(races) {}

  Outcome check(const Observation &observation) {
    for (const Variable *variable : variables.namedBy(observation.capture.handle))
      if (Outcome gap = check(observation, *variable))
        return gap;
    return std::nullopt;
  }

private:
  const Node &inFixed(const Write &write) const {
    return *proof.original.counterparts[*write.node];
  }
  MustOrder &order() const { return proof.orderIn(proof.fixed); }

  Gap fault(const Observation &observation, const Variable &variable, std::string reason) const {
    const Capture &capture = observation.capture;
    Gap gap{observation.inOriginal, nameOf(variable), std::move(reason),
            formatMessage("{0} sees the buffer that {1} takes, as it is {2}",
                          *observation.inOriginal, *capture.takenInOriginal,
                          observation.kind == Kind::EndOfStep ? "when the step ends"
                          : observation.kind == Kind::Kept    ? "at any later time"
                                                              : "then"),
            capture.snapshot ? formatMessage("{0} sees what it held at {1}", *observation.consumer,
                                             *capture.snapshot)
                             : formatMessage("{0} sees the buffer that {1} takes",
                                             *observation.consumer, *capture.takenInFixed)};
    gap.step = observation.step ? observation.step->title : "";
    return gap;
  }

  Outcome check(const Observation &observation, const Variable &variable) {
    const Capture &capture = observation.capture;
    bool hasUnknownWrites =
        variable.isUnknown() || (!variable.isMigrated && !variables.unknown().writes.empty());
    bool isReadInPlace =
        observation.kind == Kind::Numbers && capture.snapshot == observation.consumer;
    bool numbersMatter = capture.snapshot && observation.kind != Kind::Shape && !isReadInPlace;
    if (!numbersMatter &&
        ((variable.keepsShape && !hasUnknownWrites) || isTakenAlike(capture, variable)))
      return std::nullopt;
    if (hasUnknownWrites)
      return fault(observation, variable, "not all that writes it is known");
    if (observation.kind == Kind::Kept && !variable.isTemporary()) {
      if (!variable.isOnlySetUp)
        return fault(observation, variable,
                     formatMessage("{0} may keep its buffer, which later writes change",
                                   *observation.inOriginal));
      proof.assumptions.insert(setUpFirst);
    }
    if (Outcome gap = checkCallers(observation, variable))
      return gap;

    llvm::SmallVector<const Node *, 1> frozenBy;
    for (llvm::ArrayRef<Write> chain : chainsOf(variable, *observation.inOriginal->body))
      if (Outcome gap = checkChain(observation, variable, chain, numbersMatter, frozenBy))
        return gap;
    return std::nullopt;
  }

  /// True if the original can take the buffer at the very moment at which the fix does.
  bool isTakenAlike(const Capture &capture, const Variable &variable) {
    const Node &before = *capture.takenInOriginal;
    const Node &after = *capture.takenInFixed;
    if (proof.original.isAnchor(before) || proof.fixed.isAnchor(after))
      return proof.original.counterparts[before] == &after;
    // Another user of the buffer may hold a resize back in the original alone.
    MustOrder &old = proof.orderIn(proof.original);
    auto followsOnlyInOriginal = [&](const Write &write) {
      if (!proof.budget.spend() || !write.mayReshape || write.node->body != before.body ||
          !old.mayLeadTo(before, *write.node))
        return false;
      return old.isBefore(before, *write.node) ? !order().isBefore(after, inFixed(write))
                                               : !order().mayLeadTo(after, inFixed(write));
    };
    return proof.original.finished[before] == proof.fixed.finished[after] &&
           llvm::none_of(variable.writes, followsOnlyInOriginal) &&
           takenAlike.try_emplace(&before, &after).first->second == &after;
  }

  llvm::ArrayRef<Chain> chainsOf(const Variable &variable, const Body &body) {
    auto [entry, isNew] = chains.try_emplace({&variable, &body});
    if (!isNew)
      return entry->second;
    proof.budget.spend(variable.writes.size());
    std::vector<Chain> &found = entry->second;
    for (const Write &write : variable.writes) {
      if (write.node->body != &body)
        continue;
      auto latest = llvm::reverse(llvm::MutableArrayRef(found).take_back(chainsTried));
      auto chain = llvm::find_if(latest, [&](const Chain &each) {
        const Node &last = inFixed(each.back());
        return !order().loopOf(last) && !order().loopOf(inFixed(write)) &&
               order().needs(inFixed(write), last);
      });
      (chain == latest.end() ? found.emplace_back() : *chain).push_back(write);
    }
    return found;
  }

  Outcome checkChain(const Observation &observation, const Variable &variable,
                     llvm::ArrayRef<Write> chain, bool numbersMatter,
                     llvm::SmallVectorImpl<const Node *> &frozenBy) {
    const Capture &capture = observation.capture;
    if (chain.size() > 1) {
      auto isEarlier = [&](const Write &write) {
        if (variable.keepsShape)
          return order().needs(*capture.snapshot, inFixed(write));
        return write.node != capture.takenInOriginal &&
               order().needs(*capture.takenInFixed, inFixed(write)) &&
               proof.orderIn(proof.original).needs(*capture.takenInOriginal, *write.node) &&
               (!capture.snapshot || order().needs(*capture.snapshot, inFixed(write)));
      };
      chain = {llvm::partition_point(chain, isEarlier), chain.end()};
    }

    for (const Write &write : chain) {
      if (!proof.budget.spend() || !mayRunWith(observation, inFixed(write)))
        break;
      auto isLater = [&](const Node *earlier) {
        return earlier != &inFixed(write) && order().needs(inFixed(write), *earlier);
      };
      if (llvm::any_of(frozenBy, isLater) ||
          (observation.endsAtConsumer() && !order().loopOf(*observation.consumer) &&
           isLater(observation.consumer)))
        break;
      if (Outcome gap = checkWrite(observation, variable, write, numbersMatter, frozenBy))
        return gap;
    }
    return std::nullopt;
  }

  bool mayRunWith(const Observation &observation, const Node &write) const {
    if (!observation.step)
      return order().mayRunTogether(write, *observation.consumer);
    return llvm::any_of(observation.step->fixedRoots,
                        [&](const Node *root) { return order().mayLeadTo(write, *root); });
  }

  Outcome checkWrite(const Observation &observation, const Variable &variable, const Write &write,
                     bool numbersMatter, llvm::SmallVectorImpl<const Node *> &frozenBy) {
    const Capture &capture = observation.capture;
    const Node &writer = inFixed(write);
    if (isInitialiserOfProbed(observation, variable, write)) {
      proof.assumptions.insert(unsetWhenInitialised);
      return std::nullopt;
    }
    if (write.mayReshape) {
      Window before(observation, variable, proof.original, *capture.takenInOriginal, proof);
      Window after(observation, variable, proof.fixed, *capture.takenInFixed, proof);
      if (!before.excludes(*write.node) || !after.excludes(writer)) {
        // The tensor has the old shape in both, if both take the buffer first.
        if (after.sharesLoopWith(writer) ||
            !proof.orderIn(proof.original).isBefore(*capture.takenInOriginal, *write.node) ||
            !order().isBefore(*capture.takenInFixed, writer))
          return fault(
              observation, variable,
              formatMessage("{0} may resize it, and the models need not take its buffer on "
                            "the same side of that",
                            *write.node));
        if (numbersMatter && !variable.keepsSize)
          return checkResize(observation, variable, write, frozenBy);
      }
    }
    if (!numbersMatter ||
        Window(observation, variable, proof.fixed, *capture.snapshot, proof).excludes(writer))
      return std::nullopt;

    bool isPlain = observation.kind == Kind::Numbers && variable.keepsShape && !capture.onlyIn &&
                   !capture.exceptIn && !capture.isFromContainer && &writer != observation.consumer;
    if (isPlain && !order().isBefore(writer, *observation.consumer)) {
      races.push_back({&observation, &variable, &writer});
      return std::nullopt;
    }
    Gap gap = fault(
        observation, variable,
        formatMessage("the original sees what {0} writes, and the fix need not", *write.node));
    gap.isCertain = isPlain && observation.isDirect && write.node == write.leaf &&
                    variables.namedBy(capture.handle).size() == 1 &&
                    order().guardOf(*observation.consumer) == Term::None &&
                    order().needs(writer, *capture.snapshot) &&
                    order().needs(*observation.consumer, writer);
    return gap;
  }

  /// An `Assign` of another size leaves the old buffer as it is (`AssignOp` in
  /// kernels/assign_op.h), and one of the same size writes into it.
  Outcome checkResize(const Observation &observation, const Variable &variable, const Write &write,
                      llvm::SmallVectorImpl<const Node *> &frozenBy) {
    const Value *value = write.node == write.leaf && isUncheckedAssign(*write.leaf)
                             ? proof.original.operand(*write.node, 1).source
                             : nullptr;
    const Node *source =
        value && !proof.original.fed.contains(write.node->inputs[1].value) ? value->node : nullptr;
    bool isConcat = source && source->is(ops::ConcatV2, ops::Concat);
    bool grows = false;
    bool isLarger = false;
    if (isConcat || (source && source->is(ops::Tile, ops::Pad))) {
      std::size_t first = source->is(ops::Concat) ? 1 : 0;
      std::size_t count = isConcat ? source->inputs.size() - 1 : 1;
      for (std::size_t index = first; index < first + count && index < source->inputs.size();
           ++index) {
        if (!grows && isSameBuffer(proof.original.operand(*source, index), observation, write))
          grows = true;
        else
          isLarger |=
              numElements(proof.original.analyses.get<Shapes>().of(*source->inputs[index].value)) >
              0;
      }
    }
    // Such a value is larger, or else has the very numbers that the buffer holds.
    if (!grows || !order().isBefore(*observation.capture.snapshot, inFixed(write)))
      return fault(observation, variable,
                   formatMessage("whether the original sees what {0} assigns depends on its size",
                                 *write.node));
    if (isLarger)
      frozenBy.push_back(&inFixed(write));
    return std::nullopt;
  }

  /// True if the operand is the buffer that the observation is about, or one that it has grown to.
  bool isSameBuffer(const Symbol &operand, const Observation &observation, const Write &write) {
    const Capture &capture = observation.capture;
    if (proof.terms.kindOf(operand.term) != TermKind::Content || operand.handle != capture.handle ||
        proof.terms.kindOf(capture.handle) != TermKind::Variable)
      return false;
    MustOrder &before = proof.orderIn(proof.original);
    return before.needs(*operand.takenAt, *capture.takenInOriginal) ||
           llvm::none_of(variables.namedBy(capture.handle).front()->writes,
                         [&](const Write &other) {
                           return other.mayReshape && other.node != write.node &&
                                  before.mayRunTogether(*other.node, *write.node) &&
                                  !before.isBefore(*write.node, *other.node) &&
                                  !before.isBefore(*other.node, *operand.takenAt);
                         });
  }

  /// `initialized_value()` reads the variable only if it is set. If it was not at the start, its
  /// only assignment in the step has then been made.
  bool isInitialiserOfProbed(const Observation &observation, const Variable &variable,
                             const Write &write) {
    const Capture &capture = observation.capture;
    const Node &reader = *capture.takenInFixed;
    if (variable.probes.empty() || write.node->op->semantics.effects[0] != Effect::Assign)
      return false;
    const Terms &terms = proof.terms;
    Term guard = order().guardOf(reader);
    bool isProbed = llvm::any_of(terms.membersOf(guard), [&](Term branch) {
      llvm::ArrayRef<Term> parts = terms.operandsOf(branch);
      return parts[1] == literal(1) && terms.kindOf(parts[0]) == TermKind::Output &&
             terms.valueOf(parts[0]).node->op->semantics.effects[0] == Effect::Probe &&
             proof.original.operand(*terms.valueOf(parts[0]).node, 0).term == capture.handle;
    });
    return isProbed && !order().isBefore(reader, inFixed(write)) &&
           !order().isBefore(inFixed(write), reader) && !order().loopOf(inFixed(write)) &&
           llvm::none_of(variable.writes, [&](const Write &other) {
             return other.node != write.node && mayRunWith(observation, inFixed(other)) &&
                    other.node->op->semantics.effects[0] == Effect::Assign;
           });
  }

  /// While a function runs, its callers may write too.
  Outcome checkCallers(const Observation &observation, const Variable &variable) {
    llvm::SmallVector<const Body *> bodies = {observation.inOriginal->body};
    while (!bodies.empty() && !variable.isTemporary()) {
      const Body *body = bodies.pop_back_val();
      if (variables.callersOf(*body).empty() || !checkedBodies.insert({&variable, body}).second)
        continue;
      for (const Node *call : variables.callersOf(*body)) {
        bodies.push_back(call->body);
        for (const Write &write : variable.writes)
          if (!proof.budget.spend() || mayOverlap(write, *call, variable))
            return fault(observation, variable,
                         formatMessage("{0} may write it while {1} runs", *write.node, *call));
      }
    }
    return std::nullopt;
  }

  bool mayOverlap(const Write &write, const Node &call, const Variable &variable) {
    CallKind kind = call.call->kind;
    if (kind == CallKind::Opaque) { // It may run its function in any later step.
      proof.assumptions.insert(setUpFirst);
      return !variable.isOnlySetUp;
    }
    MustOrder &before = proof.orderIn(proof.original);
    if (!before.mayRunTogether(*write.node, call))
      return false;
    if (before.loopOf(call) && before.loopOf(*write.node))
      return true;
    if (write.node == &call)
      return kind != CallKind::Once && kind != CallKind::OneOf;
    return !before.isBefore(*write.node, call) && !before.isBefore(call, *write.node) &&
           !before.areExclusive(call, *write.node);
  }

  Correspondence &proof;
  Variables &variables;
  std::vector<Race> &races;
  llvm::DenseMap<std::pair<const Variable *, const Body *>, std::vector<Chain>> chains;
  llvm::DenseMap<const Node *, const Node *> takenAlike;
  llvm::DenseSet<std::pair<const Variable *, const Body *>> checkedBodies;
};

} // namespace

Outcome checkInterference(Correspondence &proof, Variables &variables,
                          const Observations &observations, std::vector<Race> &races) {
  InterferenceCheck check(proof, variables, races);
  for (const Observation &observation : observations.all)
    if (Outcome gap = check.check(observation))
      return gap;
  return std::nullopt;
}

Gap describe(const Race &race, Correspondence &proof) {
  const Observation &observation = *race.observation;
  const Node &write = *proof.fixed.counterparts[*race.write];
  return {observation.inOriginal, nameOf(*race.variable),
          formatMessage("nothing orders {0} and {1}, and the fix may have an outcome that the "
                        "original lacks",
                        *observation.inOriginal, write),
          formatMessage("{0} sees the variable as it is when it runs", *observation.inOriginal),
          formatMessage("{0} sees what it held at {1}", *observation.consumer,
                        *observation.capture.snapshot)};
}

} // namespace tftidy::prover
