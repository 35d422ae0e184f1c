#include "analyzer/order/AliasedArguments.h"

#include "analyzer/structure/CallGraph.h"

namespace tftidy {

AliasedArguments::AliasedArguments(Analyses &analyses) : analyses(analyses) {
  for (const Body &body : analyses.graph.bodies)
    for (const Node *call : analyses.get<CallGraph>().callsIn(body))
      for (const Invocation &invocation : call->call->invocations)
        for (const auto &[resource, names] : namesIn(*call, invocation))
          addPairs(*invocation.body, names, names, *call, *resource);
  for (; !pending.empty(); pending.pop_front())
    examine(pending.front());
}

llvm::MapVector<const Resource *, AliasedArguments::Names>
AliasedArguments::namesIn(const Node &call, const Invocation &invocation) {
  llvm::MapVector<const Resource *, Names> names;
  if (!invocation.body)
    return names;
  for (Accesses::Group group : analyses.get<Accesses>().in(*invocation.body)) {
    const Resource &inner = *group.front().resource;
    for (const Resource *outer : analyses.get<Aliases>().translate(inner, call, invocation).known)
      names[outer].push_back(&inner);
  }
  return names;
}

void AliasedArguments::addPairs(const Body &body, const Names &firsts, const Names &seconds,
                                const Node &call, const Resource &resource) {
  auto &accesses = analyses.get<Accesses>();
  auto isWritten = [&](const Resource *name) {
    return llvm::any_of(accesses.to(*name, body),
                        [](const Access &a) { return isWrite(a.effect); });
  };
  auto addWriters = [&](const Names &writers, const Names &others) {
    for (const Resource *writer : llvm::make_filter_range(writers, isWritten)) {
      for (const Resource *other : others) {
        if (!analyses.get<WorkBudget>().spend())
          return;
        auto [first, second] = std::ranges::minmax({writer, other}, {}, &Resource::id);
        if (first != second && seen.insert({&body, first, second}).second)
          pending.push_back({&body, first, second, &call, &resource});
      }
    }
  };
  if (firsts.size() > 1 || &firsts != &seconds) {
    addWriters(firsts, seconds);
    addWriters(seconds, firsts);
  }
}

void AliasedArguments::examine(const Pair &pair) {
  auto &accesses = analyses.get<Accesses>();
  const Node *lastCall = nullptr;
  for (const Access &first : accesses.to(*pair.first, *pair.body)) {
    for (const Access &second : accesses.to(*pair.second, *pair.body)) {
      if (!analyses.get<WorkBudget>().spend())
        return;
      if (analyses.get<Races>().stepOfRace(first, second))
        return found.push_back({pair.call, pair.resource, first, second});
      if (first.node != second.node || !first.node->call || first.node == lastCall)
        continue;
      lastCall = first.node;
      for (const Invocation &invocation : lastCall->call->invocations)
        if (auto names = namesIn(*lastCall, invocation); !names.empty())
          addPairs(*invocation.body, names.lookup(pair.first), names.lookup(pair.second),
                   *pair.call, *pair.resource);
    }
  }
}

} // namespace tftidy
