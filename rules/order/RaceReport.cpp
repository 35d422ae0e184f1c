#include "rules/order/RaceReport.h"

#include "fixer/Edits.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace tftidy::rules {

static std::string describeAccesses(const Race &race) {
  const Access &first = race.first;
  const Access &second = race.second;
  // In a race between regions, both accesses belong to the node that holds them.
  bool namesLeaves = race.cause == Race::Cause::Regions;
  const Node &one = namesLeaves ? *first.leaf : *first.node;
  const Node &other = namesLeaves ? *second.leaf : *second.node;
  if (&one == &other)
    return formatMessage("{0} {1} {2}", one, verbFor(first.effect), *first.resource);
  return formatMessage("{0} {1} {2} and {3} {4} it", one, verbFor(first.effect), *first.resource,
                       other, verbFor(second.effect));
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

namespace {

/// The races of one kind that the same nodes have. Two optimiser ops race on a variable and on each
/// of its slots, for one reason.
struct Cluster {
  const Race *example = nullptr;
  llvm::SmallSetVector<const Node *, 2> nodes;
  /// The two ends of each control edge that would settle a race.
  llvm::SmallVector<const Node *, 2> edges;
  llvm::SmallVector<const Resource *, 1> resources;
};

} // namespace

static std::vector<Cluster> clustersOf(llvm::ArrayRef<Race> races, Race::Kind kind) {
  llvm::MapVector<std::pair<const Resource *, const Body *>, Cluster> byResource;
  for (const Race &race : races) {
    if (race.kind != kind)
      continue;
    Cluster &cluster = byResource[{race.first.resource, race.first.node->body}];
    cluster.example = cluster.example ? cluster.example : &race;
    cluster.nodes.insert_range(std::array{race.first.node, race.second.node});
    // A variable must be initialised first. Otherwise the order of the file is as good as any.
    bool isReversed = kind == Race::Kind::Initializer && isWrite(race.second.effect);
    if (race.cause == Race::Cause::NoPath)
      cluster.edges.append({(isReversed ? race.second : race.first).node,
                            (isReversed ? race.first : race.second).node});
  }

  std::vector<Cluster> clusters;
  std::map<llvm::SmallVector<std::uint32_t>, std::size_t> byNodes;
  for (auto &[key, cluster] : byResource) {
    llvm::SmallVector<std::uint32_t> ids(llvm::map_range(cluster.nodes, std::mem_fn(&Node::id)));
    llvm::sort(ids);
    auto [entry, isNew] = byNodes.try_emplace(ids, clusters.size());
    if (isNew)
      clusters.push_back(std::move(cluster));
    clusters[entry->second].resources.push_back(key.first);
  }
  return clusters;
}

void reportRaces(RuleContext &context, Race::Kind kind, llvm::StringRef consequence) {
  for (const Cluster &cluster : clustersOf(context.get<Races>().all(), kind)) {
    const Race &race = *cluster.example;
    auto others = llvm::filter_to_vector(cluster.nodes, [&](const Node *node) {
      return node != race.first.node && node != race.second.node;
    });
    auto [circumstance, advice] = circumstanceAndAdvice(race.cause);
    FindingBuilder finding = context.report(
        *race.second.node, "{0} {1}{2}, so {3}; {4}", describeAccesses(race), circumstance,
        others.empty() ? ""
                       : formatMessage(" (as with {0})", pluralize(others.size(), "more node")),
        consequence, advice);
    finding.about(subjectOf(cluster.nodes.getArrayRef()));
    if (race.first.leaf != race.second.leaf)
      explainAccess(finding, race.first);
    if (!race.second.isDirect())
      explainAccess(finding, race.second);
    finding.note(race.first.resource->declaration(), "{0} is declared here", *race.first.resource);
    explainStep(finding, *race.step);
    if (!cluster.edges.empty())
      finding.fix(planControlEdges(cluster.edges, context.analyses), cluster.edges, addControlEdges)
          .unsafe("this picks one of the two orders, and whatever runs the later node will run the "
                  "earlier one too");
    for (const Node *other : others)
      finding.note(*other, "{0} is in such a race too", *other);
    for (const Resource *resource : llvm::drop_begin(cluster.resources))
      finding.note(resource->declaration(), "they race on {0} too", *resource);
  }
}

} // namespace tftidy::rules
