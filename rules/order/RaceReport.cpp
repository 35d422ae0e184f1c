#include "rules/order/RaceReport.h"

#include "analyzer/order/Initialization.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static RaceKind kindOf(const Race &race, RuleContext &context) {
  if (!race.first.resource->isVariable() &&
      race.first.leaf->op->semantics.takes != StateKind::ResourceVariable)
    return RaceKind::NotOnVariable;
  if (isWrite(race.first.effect) && isWrite(race.second.effect))
    return RaceKind::WriteWrite;
  const Access &write = isWrite(race.first.effect) ? race.first : race.second;
  return !context.graph.traits.stateIsSetOutside && isInitializer(write, context.get<Accesses>())
             ? RaceKind::Initializer
             : RaceKind::ReadWrite;
}

static std::string describeAccesses(const Race &race) {
  const Access &first = race.first;
  const Access &second = race.second;
  // In a race between regions, both accesses belong to the node that holds them.
  bool namesLeaves = race.cause == Race::Cause::Regions;
  const Node &one = namesLeaves ? *first.leaf : *first.node;
  const Node &other = namesLeaves ? *second.leaf : *second.node;
  if (&one == &other)
    return say("{0} {1} {2}", one, verbFor(first.effect), *first.resource);
  return say("{0} {1} {2} and {3} {4} it", one, verbFor(first.effect), *first.resource, other,
             verbFor(second.effect));
}

static std::pair<llvm::StringRef, llvm::StringRef> circumstanceAndAdvice(Race::Cause cause) {
  switch (cause) {
  case Race::Cause::NoPath:
    return {"in no fixed order", "add a control edge from one to the other"};
  case Race::Cause::Iterations:
    return {"in loop iterations that may overlap",
            "make each iteration wait for the one before, or set `parallel_iterations` to 1"};
  case Race::Cause::Regions:
    return {"in replicas or regions that run at the same time",
            "give each its own state, or move one access out"};
  }
  llvm_unreachable("unknown cause of a race");
}

static void explainStep(FindingBuilder &finding, const Step &step) {
  const Node &root = *step.roots.front();
  if (step.kind == Step::Kind::Fetch)
    finding.note(root, "the step that `--fetch` names runs both");
  else if (step.kind == Step::Kind::Signature)
    finding.note(root, "signature {0} runs both", quote(step.name));
  else if (step.kind != Step::Kind::Result)
    finding.note(root, "running {0} runs both", root);
}

void explainAccess(FindingBuilder &finding, const Access &access) {
  finding.note(*access.node, "{0} {1} it", *access.node, verbFor(access.effect));
  if (!access.isDirect())
    finding.note(*access.leaf, "by way of {0}, in {1}", *access.leaf, *access.leaf->body);
}

void reportRaces(RuleContext &context, RaceKind kind, llvm::StringRef consequence) {
  llvm::MapVector<std::pair<const Resource *, const Body *>, std::vector<const Race *>> groups;
  // Two optimiser ops race on a variable and on each of its slots, for one reason.
  llvm::DenseSet<std::pair<const Node *, const Node *>> pairs;
  for (const Race &race : context.get<Races>().all())
    if (kindOf(race, context) == kind && pairs.insert({race.first.node, race.second.node}).second)
      groups[{race.first.resource, race.first.node->body}].push_back(&race);

  for (const auto &[key, races] : groups) {
    const Race &race = *races.front();
    auto [circumstance, advice] = circumstanceAndAdvice(race.cause);
    std::string more =
        races.size() > 1 ? say(" (and {0})", count(races.size() - 1, "more such pair")) : "";
    FindingBuilder finding =
        context.report(*race.second.node, "{0} {1}{2}, so {3}; {4}", describeAccesses(race),
                       circumstance, more, consequence, advice);
    if (race.first.leaf != race.second.leaf)
      explainAccess(finding, race.first);
    if (!race.second.isDirect())
      explainAccess(finding, race.second);
    finding.note(key.first->declaration(), "{0} is declared here", *key.first);
    explainStep(finding, *race.step);
    if (race.cause == Race::Cause::NoPath) {
      // A variable must be initialised first. Otherwise the order of the file is as good as any.
      bool isReversed = kind == RaceKind::Initializer && isWrite(race.second.effect);
      finding
          .repair(Repair::Kind::AddControlEdges, {(isReversed ? race.second : race.first).node,
                                                  (isReversed ? race.first : race.second).node})
          .unsafe("this picks one of the two orders, and whatever runs the later node will run the "
                  "earlier one too");
    }
    for (const Race *other : llvm::drop_begin(races))
      finding.note(*other->second.node, "{0} and {1} race too", *other->first.node,
                   *other->second.node);
  }
}

} // namespace tftidy::rules
