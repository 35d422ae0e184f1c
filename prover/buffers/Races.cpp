#include "prover/buffers/Races.h"

#include "analyzer/structure/CallGraph.h"
#include "prover/order/Guards.h"
#include "prover/terms/Anchors.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::prover {
namespace {

using Kind = Observation::Kind;

/// All nodes here are those of the fix, whose schedule is the one to be matched.
class Rescheduling {
public:
  Rescheduling(Correspondence &proof, Variables &variables, const Observations &observations)
      : proof(proof), variables(variables), order(proof.orderIn(proof.fixed)) {
    for (const Observation &observation : observations.all) {
      if (observation.kind == Kind::EndOfStep)
        continue;
      byConsumer[observation.consumer].push_back(&observation);
      for (const Variable *variable : variables.namedBy(observation.capture.handle))
        byVariable[variable].push_back(&observation);
    }
  }

  /// True if the consumer, and all that it still waits for, can run at the moment of the snapshot.
  bool canHoistConsumer(const Observation &observation) {
    const Node &snapshot = *observation.capture.snapshot;
    if (order.loopOf(snapshot) || order.loopOf(*observation.consumer))
      return false;
    llvm::SmallSetVector<const Node *, 16> moved;
    moved.insert(observation.consumer);
    for (std::size_t next = 0; next < moved.size(); ++next) {
      const Node &node = *moved[next];
      if (!proof.budget.spend() || (proof.fixed.isAnchor(node) && !canHoist(node, snapshot)))
        return false;
      node.forEachPredecessor([&](const Node &from) {
        if (!order.needs(snapshot, from))
          moved.insert(&from);
      });
    }
    return true;
  }

  /// The first race whose write cannot be put off, with all that follows it, to the end of its
  /// step; null if all can.
  const Race *firstThatCannotBeDeferred(llvm::ArrayRef<const Race *> races) {
    const Digraph &edges = proof.fixed.analyses.get<Topology>().edges();
    llvm::DenseSet<const Node *> followers;
    for (const Race *race : races) {
      std::size_t next = deferred.size();
      for (deferred.insert({race->write, race}); next < deferred.size(); ++next) {
        for (Vertex id : edges.successors(deferred.begin()[next].first->id)) {
          deferred.insert({proof.fixed.graph.nodes[id], race});
          followers.insert(proof.fixed.graph.nodes[id]);
        }
      }
      const Node *snapshot = race->observation->capture.snapshot;
      if (auto [entry, isNew] = onlySnapshots.try_emplace(race->write, snapshot);
          entry->second != snapshot)
        entry->second = nullptr;
    }
    for (const Node *follower : followers)
      onlySnapshots.erase(follower);

    for (const Race *race : races)
      if (deferred.contains(race->observation->consumer))
        return race;
    for (auto [node, race] : deferred)
      if (proof.fixed.counterparts[*node] && !canDefer(*node))
        return race;
    for (const Variable &variable : variables.all())
      if (const Race *race = firstConflict(variable))
        return race;
    return nullptr;
  }

private:
  const Node &inFixed(const Node &node) const { return *proof.original.counterparts[node]; }

  bool isPure(const Node &anchor) const {
    return !hasEffects(anchor) || anchor.has(Trait::Random) || readsInPlace(anchor, proof);
  }

  bool canHoist(const Node &anchor, const Node &snapshot) {
    if (!isPure(anchor) || anchor.op->semantics.isDataflowControl())
      return false;
    for (const Observation *other : byConsumer.lookup(&anchor)) {
      if (other->capture.snapshot == &snapshot)
        continue;
      for (const Variable *variable : variables.namedBy(other->capture.handle)) {
        auto isCrossed = [&](const Write &write) {
          const Node &writer = inFixed(*write.node);
          return !proof.budget.spend() ||
                 (order.mayRunTogether(writer, anchor) && !order.isBefore(writer, snapshot) &&
                  !order.isBefore(anchor, writer));
        };
        if (variable->isUnknown() || llvm::any_of(variable->writes, isCrossed))
          return false;
      }
    }
    return variables.unknown().writes.empty();
  }

  /// Its effects must all be on ref variables, which `firstConflict` looks at.
  bool canDefer(const Node &anchor) {
    const Node &before = *proof.fixed.counterparts[anchor];
    if (order.loopOf(anchor) || anchor.call ||
        proof.fixed.analyses.get<CallGraph>().isCalled(*anchor.body))
      return false;
    if (anchor.role() == Role::Merge)
      return anchor.inputs.size() == 2 &&
             exclude(order.guardOf(*anchor.inputs[0].value), order.guardOf(*anchor.inputs[1].value),
                     proof.terms);
    if (isPure(anchor) || !anchor.isOp())
      return true;
    bool touchesVariable = false;
    for (auto [index, input] : llvm::enumerate(before.inputs)) {
      if (!proof.original.takesHandle(before, index))
        continue;
      if (!input.value->isRef() ||
          variables.namedBy(proof.original.symbols[*input.value].term).empty())
        return false;
      touchesVariable = true;
    }
    return touchesVariable || anchor.role() == Role::Identity || anchor.is(ops::Assert);
  }

  /// What is put off must not be moved past an access to the same variable.
  const Race *firstConflict(const Variable &variable) {
    struct Access {
      const Node *node;
      /// For an observer, the moment whose version it sees.
      const Node *moment;
      bool isWrite;
    };
    llvm::SmallVector<Access> accesses;
    for (const Write &write : variable.writes)
      accesses.push_back({&inFixed(*write.node), &inFixed(*write.node), true});
    for (const Node *probe : variable.probes)
      accesses.push_back({&inFixed(*probe), &inFixed(*probe), false});
    for (const Observation *each : byVariable.lookup(&variable))
      if (each->kind != Kind::Shape || !variable.keepsShape)
        accesses.push_back({each->consumer,
                            each->capture.snapshot && variable.keepsShape ? each->capture.snapshot
                                                                          : each->consumer,
                            false});

    auto commute = [&](const Access &write, const Access &other) {
      if (write.node == other.node || !order.mayRunTogether(*write.node, *other.node) ||
          order.areExclusive(*write.node, *other.node) ||
          order.isBefore(*write.node, *other.moment) || order.isBefore(*other.node, *write.node))
        return true;
      return other.moment != other.node && !deferred.contains(other.node) &&
             (order.isBefore(*other.moment, *write.node) ||
              onlySnapshots.lookup(write.node) == other.moment);
    };
    for (const Access &late : accesses) {
      const Race *race = deferred.lookup(late.node);
      if (race && !variables.unknown().writes.empty())
        return race;
      for (const Access &other : race ? llvm::ArrayRef(accesses) : llvm::ArrayRef<Access>())
        if (!proof.budget.spend() || (late.isWrite && !commute(late, other)) ||
            (!late.isWrite && other.isWrite && !commute(other, late)))
          return race;
    }
    return nullptr;
  }

  Correspondence &proof;
  Variables &variables;
  MustOrder &order;
  llvm::DenseMap<const Node *, llvm::SmallVector<const Observation *, 1>> byConsumer;
  llvm::DenseMap<const Variable *, llvm::SmallVector<const Observation *, 2>> byVariable;
  /// With the race for whose sake each is put off.
  llvm::MapVector<const Node *, const Race *> deferred;
  /// For a write that races with the users of one snapshot only, and follows no other that is put
  /// off. In a schedule where it comes before that snapshot, it stays where it is.
  llvm::DenseMap<const Node *, const Node *> onlySnapshots;
};

} // namespace

Outcome checkRaces(Correspondence &proof, Variables &variables, const Observations &observations,
                   llvm::ArrayRef<Race> races) {
  if (races.empty())
    return std::nullopt;
  Rescheduling rescheduling(proof, variables, observations);
  std::vector<const Race *> left;
  for (const Race &race : races)
    if (!rescheduling.canHoistConsumer(*race.observation))
      left.push_back(&race);
  const Race *stuck = left.empty() ? nullptr : rescheduling.firstThatCannotBeDeferred(left);
  return stuck ? Outcome(describe(*stuck, proof)) : std::nullopt;
}

} // namespace tftidy::prover
