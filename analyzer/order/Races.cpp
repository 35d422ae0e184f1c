#include "analyzer/order/Races.h"

#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Initialization.h"
#include "analyzer/state/Observed.h"
#include "analyzer/state/Views.h"
#include "analyzer/structure/CallGraph.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy {
namespace {

/// With no more accesses to a resource than this, every pair of them is compared once one races.
constexpr std::size_t fewAccesses = 128;
/// What it takes from the budget to remember that an access is in a loop.
constexpr std::uint64_t costOfLoop = 8;

/// An access that may yet race with a later one.
struct Live {
  const Access *access;
  /// Those of its list that come before this one in their group all happen before `access`.
  const Access *firstUnordered;
};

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
         !analyses.get<Observed>().contains(node.outputs.front());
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
         !analyses.get<Observed>().isObservedWith(node.outputs.front(), *write.node);
}

Race::Kind kindOf(const Access &first, const Access &second, Analyses &analyses) {
  if (!first.resource->isVariable() &&
      first.leaf->op->semantics.takes != StateKind::ResourceVariable &&
      second.leaf->op->semantics.takes != StateKind::ResourceVariable)
    return Race::Kind::NotOnVariable;
  if (isWrite(first.effect) && isWrite(second.effect))
    return Race::Kind::WriteWrite;
  return !analyses.graph.traits.stateIsSetOutside &&
                 isInitializer(isWrite(first.effect) ? first : second, analyses.get<Accesses>())
             ? Race::Kind::Initializer
             : Race::Kind::ReadWrite;
}

/// True if whatever conflicts with `earlier` conflicts with `later` too.
bool conflictsWithAllThat(const Access &later, const Access &earlier) {
  return later.effect == earlier.effect || later.effect == Effect::Update ||
         later.effect == Effect::Assign;
}

/// True if running the access twice, in either order, may give different results.
bool racesWithItself(const Access &access) {
  if (access.effect != Effect::Assign)
    return access.effect == Effect::Put || access.effect == Effect::Take;
  return llvm::any_of(llvm::drop_begin(access.leaf->inputs), [&](const Input &input) {
    const Node &source = *input.value->node;
    return source.role() != Role::Constant && source.role() != Role::Enter;
  });
}

} // namespace

Races::Races(Analyses &analyses) : analyses(analyses), listed(analyses.graph) {
  for (const Body &body : analyses.graph.bodies) {
    for (Accesses::Group group : prefetched(analyses.get<Accesses>().in(body))) {
      if (llvm::none_of(group, [](const Access &access) { return isWrite(access.effect); }))
        continue;
      std::size_t before = races.size();
      findUnordered(group);
      if (races.size() == before)
        findAcrossIterations(group);
      else if (group.size() <= fewAccesses)
        compareAllPairs(group);
    }
    for (const Node *call : analyses.get<CallGraph>().callsIn(body))
      if (call->call->kind == CallKind::Together)
        findAcrossRegions(*call);
  }
}

void Races::add(const Access &first, const Access &second, Race::Cause cause, const Step &step) {
  Race::Kind kind = kindOf(first, second, analyses);
  std::uint32_t bit = 1U << static_cast<unsigned>(kind);
  bool isNew = false;
  for (const Node *node : {first.node, second.node}) {
    auto &[resource, kinds] = listed[*node];
    if (std::exchange(resource, first.resource->id) != first.resource->id)
      kinds = 0;
    isNew |= (kinds & bit) == 0;
    kinds |= bit;
  }
  if (isNew)
    races.push_back({first, second, cause, &step, kind});
}

bool Races::takesPart(const Access &access) {
  if (access.effect != Effect::Read)
    return isWrite(access.effect) && hasOrder(access);
  if (isOnlyWaitedFor(*access.leaf, analyses) || isOnlyLogged(*access.leaf, analyses.get<Steps>()))
    return false;
  return hasOrder(access) &&
         (!isUnusedReadBack(*access.leaf) || analyses.get<Steps>().isAskedFor(*access.leaf));
}

bool Races::mayRace(const Access &first, const Access &second) {
  // `initialized_value()` reads the variable or else its initial value, and both are the same.
  auto isGuardedInitialRead = [](const Access &read, const Access &write) {
    return read.isProbed && read.effect == Effect::Read && write.effect == Effect::Assign;
  };
  auto keepsShapeFor = [&](const Access &read, const Access &write) {
    return read.leaf->is(ops::VariableShape) && write.effect != Effect::Destroy &&
           (write.effect != Effect::Assign ||
            (write.leaf->boolAttribute("validate_shape") == true &&
             !isInitializer(write, analyses.get<Accesses>())));
  };
  // A table that is filled twice must get the same entries twice, or the second op fails.
  if (first.effect == Effect::Assign && second.effect == Effect::Assign &&
      first.resource->isImmutableTable())
    return false;
  return takesPart(first) && takesPart(second) && conflict(first.effect, second.effect) &&
         !isGuardedInitialRead(first, second) && !isGuardedInitialRead(second, first) &&
         !keepsShapeFor(first, second) && !keepsShapeFor(second, first);
}

const Step *Races::stepOfRace(const Access &first, const Access &second) {
  if (first.node == second.node || !mayRace(first, second))
    return nullptr;
  auto &steps = analyses.get<Steps>();
  if (!steps.mayShareStep(*first.node, *second.node) ||
      analyses.get<HappensBefore>().areOrdered(*first.node, *second.node) ||
      analyses.get<Branches>().exclude(first, second))
    return nullptr;
  const Access &read = isWrite(first.effect) ? second : first;
  const Access &write = isWrite(first.effect) ? first : second;
  if (isOnlyWaitedForWith(read, write, analyses) || followsFromWriteRace(read, write, analyses))
    return nullptr;
  return steps.sharedBy(*first.node, *second.node);
}

void Races::findUnordered(Accesses::Group group) {
  auto &steps = analyses.get<Steps>();
  auto &budget = analyses.get<WorkBudget>();
  auto &order = analyses.get<HappensBefore>();
  // An earlier access can be forgotten once a write follows it wherever it runs: whatever races
  // with it later races with that write too.
  auto supersedes = [&](const Access &later, const Access &earlier) {
    return conflictsWithAllThat(later, earlier) &&
           steps.alwaysRunsWith(*earlier.node, *later.node) &&
           analyses.get<Branches>().implies(earlier, later) &&
           order.isBefore(*earlier.node, *later.node);
  };

  // The accesses that may still race, by effect, so that those that commute are never compared.
  llvm::SmallMapVector<Effect, std::vector<Live>, 4> live;
  // Compares `access` with one list, and gives what would be its `firstUnordered` there.
  auto compare = [&](const Access &access, std::vector<Live> &earlier, bool mayConflict) {
    const Access *settled = group.data(); // All before this are known to precede `access`.
    const Access *unordered = &access;
    for (std::size_t index = earlier.size(); index-- > 0;) {
      auto [other, firstUnordered] = earlier[index];
      if (other < settled)
        break;
      if (!budget.spend())
        return settled;
      // Only a long list is worth the extra question.
      if (group.size() > fewAccesses && order.isBefore(*other->node, *access.node)) {
        settled = std::max(settled, firstUnordered);
      } else if (!mayConflict) {
        return settled;
      } else if (const Step *step = stepOfRace(*other, access)) {
        add(*other, access, Race::Cause::NoPath, *step);
        return settled;
      } else {
        unordered = other;
      }
      if (mayConflict && supersedes(access, *other))
        earlier.erase(earlier.begin() + index);
    }
    return unordered;
  };

  for (const Access &access : prefetched(group)) {
    // A sink runs only with what it waits for.
    bool isSink = analyses.get<Topology>().edges().successors(access.node->id).empty();
    if (!takesPart(access) || (isSink && !steps.isAskedFor(*access.node)))
      continue;
    for (auto &[effect, earlier] : live)
      if (effect != access.effect && conflict(effect, access.effect))
        compare(access, earlier, true);
    std::vector<Live> &own = live[access.effect];
    const Access *firstUnordered = compare(access, own, conflict(access.effect, access.effect));
    own.push_back({&access, firstUnordered});
  }
}

void Races::compareAllPairs(Accesses::Group group) {
  auto &budget = analyses.get<WorkBudget>();
  for (auto [index, second] : llvm::enumerate(group))
    for (const Access &first : group.take_front(index))
      if (const Step *step = budget.spend() ? stepOfRace(first, second) : nullptr)
        add(first, second, Race::Cause::NoPath, *step);
}

void Races::findAcrossIterations(Accesses::Group group) {
  const Frames &frames = analyses.get<Frames>();
  if (frames.loops().empty())
    return;
  auto &budget = analyses.get<WorkBudget>();
  llvm::SmallMapVector<const Frame *, std::vector<const Access *>, 2> byLoop;
  // What is made inside a loop is new in each iteration.
  const Resource &resource = *group.front().resource;
  llvm::SmallPtrSet<const Frame *, 4> makers;
  if (resource.scope == Resource::Scope::Private)
    for (const Frame *loop = frames.of(resource.declaration()); loop && budget.spend();
         loop = loop->parent)
      makers.insert(loop);
  for (const Access &access : group)
    for (const Frame *loop = frames.of(*access.node);
         loop && loop->parent && !makers.contains(loop) && budget.spend(costOfLoop);
         loop = loop->parent)
      if (loop->overlapsIterations && takesPart(access))
        byLoop[loop].push_back(&access);

  auto &order = analyses.get<HappensBefore>();
  for (auto &[loop, accesses] : byLoop) {
    for (const Access *first : llvm::reverse(accesses)) {
      for (const Access *second : accesses) {
        if (!budget.spend())
          return;
        if (!mayRace(*first, *second) ||
            (first->node == second->node && (first != second || !racesWithItself(*first))) ||
            order.isBeforeNextIteration(*first->node, *second->node, *loop))
          continue;
        if (const Step *step = analyses.get<Steps>().sharedBy(*first->node, *second->node)) {
          add(*first, *second, Race::Cause::Iterations, *step);
          if (group.size() > fewAccesses)
            return;
        }
      }
    }
  }
}

void Races::findAcrossRegions(const Node &call) {
  const Step *step = analyses.get<Steps>().sharedBy(call, call);
  if (!step)
    return;
  auto &aliases = analyses.get<Aliases>();
  // For each resource, one access of each effect from the regions before the present one.
  llvm::DenseMap<const Resource *, llvm::SmallMapVector<Effect, Access, 2>> earlier;
  std::vector<Race> found;
  for (const Invocation &invocation : call.call->invocations) {
    std::vector<Access> own;
    for (Access access : analyses.get<Accesses>().summaryOf(*invocation.body)) {
      access.node = &call;
      for (const Resource *resource : aliases.translate(*access.resource, call, invocation).known) {
        access.resource = resource;
        own.push_back(access);
      }
    }
    for (const Access &access : own)
      for (const auto &[effect, other] : earlier[access.resource])
        if (mayRace(other, access))
          found.push_back(
              {other, access, Race::Cause::Regions, step, kindOf(other, access, analyses)});
    for (const Access &access : own)
      earlier[access.resource].insert({access.effect, access});
  }
  llvm::stable_sort(found, [](const Race &a, const Race &b) {
    return a.first.resource->id < b.first.resource->id;
  });
  llvm::append_range(races, found);
}

} // namespace tftidy
