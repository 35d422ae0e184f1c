#include "ops/Registry.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  tf_type::VersionAttr versions = context.graph.versions;
  if (!versions)
    return;
  registry::Release release = registry::release();
  ModelLocation place = locationOf(context.graph.versionsSource);
  if (versions.getProducer() < 0)
    context.report(place, "the graph's `producer` version is {0}; it cannot be negative",
                   versions.getProducer());
  else if (versions.getMinConsumer() > release.graphVersion)
    context.report(place,
                   "the graph needs GraphDef version {0}, but TensorFlow {1} has {2}; correct "
                   "`min_consumer`, or use a newer TensorFlow",
                   versions.getMinConsumer(), release.name, release.graphVersion);
  else if (llvm::is_contained(versions.getBadConsumers(), release.graphVersion))
    context.report(place,
                   "the graph's `bad_consumers` list GraphDef version {0}, which is that of "
                   "TensorFlow {1}; use another release",
                   release.graphVersion, release.name);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" }
versions { producer: 134 min_consumer: 134000 }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" }
versions { producer: 134 min_consumer: 12 }
)";

constexpr Rule graphUnsupportedVersion{
    {.name = "graph-unsupported-version",
     .severity = Severity::Error,
     .summary = "The graph's `versions` shut out current TensorFlow.",
     .why = "TensorFlow refuses a graph whose `min_consumer` is above its own GraphDef version, "
            "whose `bad_consumers` list that version, or whose `producer` is negative. The message "
            "names the release that tf-tidy compares with.",
     .remedy = "Load the graph with a newer TensorFlow, or export it again from an older one. If "
               "the field was set by mistake, correct it.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
