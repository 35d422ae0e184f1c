#include "analyzer/loading/RuntimeNeeds.h"
#include "rules/runtime/Runtime.h"

#include <unordered_set>

namespace tftidy::rules {
namespace {

using Need = RuntimeNeeds::Need;

/// What the release lacks, as a predicate.
std::string lackOf(const Need &need, const OpDef &op) {
  switch (need.kind) {
  case Need::Kind::Op:
    return formatMessage("has no op {0}", quote(op.name));
  case Need::Kind::CpuKernel:
    return formatMessage("has no CPU kernel for {0}{1}", op,
                         need.value.empty() ? "" : " of " + need.value);
  case Need::Kind::Attribute:
    return formatMessage("has no attribute {0} on {1}", quote(need.attribute), op);
  case Need::Kind::AttributeDefault:
    return formatMessage("has no default for the attribute {0} of {1}", quote(need.attribute), op);
  case Need::Kind::AttributeValue:
    return formatMessage("does not take {0} for the attribute {1} of {2}", need.value,
                         quote(need.attribute), op);
  case Need::Kind::Dtype:
    return "has no dtype " + need.value;
  case Need::Kind::GraphVersion:
    break;
  }
  llvm_unreachable("no node has this need");
}

std::string whichReleases(const Need &need, std::size_t target) {
  llvm::ArrayRef<history::Release> releases = history::releases();
  for (std::size_t index = target + 1; index < releases.size(); ++index)
    if (need.metBy[index])
      return formatMessage("; the first release that does is {0}", releases[index].name);
  for (std::size_t index = target; index-- > 0;)
    if (need.metBy[index])
      return formatMessage("; the last release that does is {0}", releases[index].name);
  return "";
}

void report(RuleContext &context, const Need &need, std::size_t target) {
  llvm::StringRef release = history::releases()[target].name;
  bool isNamed = !context.assumptions.targetRelease.empty();
  if (need.kind == Need::Kind::GraphVersion) {
    if (target + 1 < history::releases().size()) // Else it is `graph-unsupported-version`.
      context.report(locationOf(context.graph.versionsSource),
                     "TensorFlow {0} does not accept the graph's `versions`{1}", release,
                     whichReleases(need, target));
    return;
  }

  const Node &node = firstReachable(need.nodes, context);
  bool isIgnored = need.kind == Need::Kind::Attribute && !need.refusedBy()[target];
  bool hasNoKernel = need.isOfLostKernels();
  // With no release named, the other rules judge what the registry has.
  if ((isIgnored && need.isDispensable) || runtimeHas(node.op->name, context.assumptions) ||
      (!isNamed && need.kind != Need::Kind::Op && !hasNoKernel))
    return;
  llvm::StringRef advice = need.isDispensable ? "; `fix --target-version` removes it" : "";
  context
      .report(node, "TensorFlow {0} {1}{2}{3}{4}", release, lackOf(need, *node.op),
              isIgnored ? ", and ignores it" : "", whichReleases(need, target), advice)
      .about(formatMessage("{0} {1} {2}", node.op->name, need.attribute, need.value))
      .lowerTo(Severity::Warning, !isNamed || !(need.refusedBy()[target] || hasNoKernel));
}

void check(RuleContext &context) {
  llvm::VersionTuple named = context.assumptions.targetRelease;
  // MLIR may use any name for an op.
  if (named.empty() && !context.graph.traits.namesAreKeys)
    return;
  std::size_t target = history::indexOf(named);
  llvm::StringRef nearest = history::releases()[target].name;
  if (!named.empty() &&
      nearest != formatMessage("{0}.{1}", named.getMajor(), named.getMinor().value_or(0)))
    context
        .report(ModelLocation(), "the ops of TensorFlow {0} are not known; it was judged as {1}",
                named.getAsString(), nearest)
        .lowerTo(Severity::Note);
  // A family of ops, such as that of boosted trees, loses its kernels at once.
  std::unordered_set<history::ReleaseSet> lostFamilies;
  for (const Need &need : context.get<RuntimeNeeds>().all())
    if (!need.metBy[target] && (!need.isOfLostKernels() || lostFamilies.insert(need.metBy).second))
      report(context, need, target);
}

} // namespace

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Xlog1py" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Xlogy" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule runtimeUnsupported{
    {.name = "runtime-unsupported",
     .severity = Severity::Error,
     .summary = "The release that `--target-version` names lacks an op, attribute, value or dtype.",
     .why = "That release refuses the model. The message names the first release that has it, or "
            "the last. From 2.5, TensorFlow ignores an attribute that it does not know, so that is "
            "a warning, and only if it is not at its default. So is a missing CPU kernel, as a GPU "
            "may have one. With no target, the ops that the newest release has lost are warnings.",
     .remedy = "Serve with a release that has it; `tf-tidy inspect` gives the oldest. `tf-tidy fix "
               "--target-version` removes the attributes that make no difference.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--target-version 1.15"},
    check,
};

} // namespace tftidy::rules
