#include "analyzer/order/Races.h"

#include "analyzer/order/BenignRaces.h"
#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Initialization.h"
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
  /// The first access with the same effect that is not known to happen before `access`.
  const Access *firstUnordered;
};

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

bool Races::takesPart(const Access &access) { return canRace(access, analyses); }

bool Races::mayRace(const Access &first, const Access &second) {
  return conflict(first.effect, second.effect) && takesPart(first) && takesPart(second) &&
         !isBenignPair(first, second, analyses) && !isBenignPair(second, first, analyses);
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
  if (isUnseenRace(read, write, analyses))
    return nullptr;
  return steps.sharedBy(*first.node, *second.node);
}

/// Sweeps over a group in topological order, and compares each access with the frontier: the
/// earlier ones that no later write has superseded. A group is an array, so of two pointers into it
/// the lower is the earlier access.
class Races::Sweep {
public:
  Sweep(Races &races, Accesses::Group group)
      : races(races), group(group), steps(races.analyses.get<Steps>()),
        order(races.analyses.get<HappensBefore>()), budget(races.analyses.get<WorkBudget>()) {}

  void add(const Access &access) {
    assert(&access >= group.begin() && &access < group.end());
    for (auto &[effect, earlier] : frontier)
      if (effect != access.effect && conflict(effect, access.effect))
        findRace(access, earlier);
    std::vector<Live> &own = frontier[access.effect];
    const Access *firstUnordered =
        conflict(access.effect, access.effect) ? findRace(access, own) : skipOrdered(access, own);
    own.push_back({&access, firstUnordered});
  }

private:
  /// Only in a long group does it pay to ask this before asking for a race.
  bool isKnownBefore(const Access &earlier, const Access &later) {
    return group.size() > fewAccesses && order.isBefore(*earlier.node, *later.node);
  }

  /// True if whatever races with `earlier` from here on races with `later` too.
  bool supersedes(const Access &later, const Access &earlier) {
    return conflictsWithAllThat(later, earlier) &&
           steps.alwaysRunsWith(*earlier.node, *later.node) &&
           races.analyses.get<Branches>().implies(earlier, later) &&
           order.isBefore(*earlier.node, *later.node);
  }

  /// For accesses that commute with `access`: gives its `firstUnordered`.
  const Access *skipOrdered(const Access &access, llvm::ArrayRef<Live> earlier) {
    const Access *orderedUpTo = group.data();
    for (const Live &other : llvm::reverse(earlier)) {
      if (other.access < orderedUpTo)
        break;
      if (!budget.spend() || !isKnownBefore(*other.access, access))
        return orderedUpTo;
      orderedUpTo = std::max(orderedUpTo, other.firstUnordered);
    }
    return &access;
  }

  /// For accesses that conflict with `access`: lists its race with the latest that it has one with,
  /// drops those that it supersedes, and gives its `firstUnordered`.
  const Access *findRace(const Access &access, std::vector<Live> &earlier) {
    const Access *orderedUpTo = group.data();
    const Access *firstUnordered = &access;
    for (std::size_t index = earlier.size();
         index > 0 && earlier[index - 1].access >= orderedUpTo;) {
      const Access &other = *earlier[--index].access;
      if (!budget.spend())
        return orderedUpTo;
      if (isKnownBefore(other, access)) {
        orderedUpTo = std::max(orderedUpTo, earlier[index].firstUnordered);
      } else if (const Step *step = races.stepOfRace(other, access)) {
        races.add(other, access, Race::Cause::NoPath, *step);
        return orderedUpTo;
      } else {
        firstUnordered = &other;
      }
      if (supersedes(access, other))
        earlier.erase(earlier.begin() + index);
    }
    return firstUnordered;
  }

  Races &races;
  Accesses::Group group;
  Steps &steps;
  HappensBefore &order;
  WorkBudget &budget;
  /// By effect, so that accesses which commute are never compared.
  llvm::SmallMapVector<Effect, std::vector<Live>, 4> frontier;
};

/// True if each step that runs the node runs only what it waits for: it is a sink, or is followed
/// only by the read that a migration puts after a write.
static bool endsItsSteps(const Node &node, Analyses &analyses) {
  const Digraph &edges = analyses.get<Topology>().edges();
  const Steps &steps = analyses.get<Steps>();
  llvm::ArrayRef<Vertex> users = edges.successors(node.id);
  if (users.size() > 1 || steps.isAskedFor(node))
    return false;
  if (users.empty())
    return true;
  const Node &user = *analyses.graph.nodes[users.front()];
  return user.is(ops::ReadVariableOp) && edges.successors(user.id).empty() &&
         !steps.isAskedFor(user) && llvm::all_of(edges.predecessors(user.id), [&](Vertex id) {
           return id == node.id || edges.predecessors(id).empty();
         });
}

void Races::findUnordered(Accesses::Group group) {
  Sweep sweep(*this, group);
  for (const Access &access : prefetched(group))
    if (takesPart(access) && !endsItsSteps(*access.node, analyses))
      sweep.add(access);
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
