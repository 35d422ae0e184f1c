#include "analyzer/placement/Kernels.h"
#include "rules/Rule.h"
#include "rules/colocation/TieChain.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace tftidy::rules {

/// A function or cluster may be compiled by XLA, which has ops of its own.
static bool needsKernel(const Node &node) {
  bool mayBeCompiled = node.body->kind != BodyKind::Graph || node.isInCluster;
  return node.isOp() && !node.attributes.contains("_tpu_replicate") &&
         (!mayBeCompiled || !node.op->kernels.empty());
}

static void checkGroup(RuleContext &context, llvm::ArrayRef<const Node *> members) {
  auto &colocation = context.get<Colocation>();
  const DeviceRequest *request = colocation.requestOf(*members.front());
  llvm::SmallSetVector<llvm::StringRef, 2> types;
  for (const DeviceSpec *device :
       context.assumptions.devicesFor(request ? request->spec : DeviceSpec()))
    types.insert((*device)[DeviceSpec::Type]);

  llvm::SmallVector<const Node *, 2> blockers;
  for (llvm::StringRef type : types) {
    const auto *blocker =
        llvm::find_if(members, [&](const Node *node) { return !mayRunOn(*node, type); });
    if (blocker == members.end())
      return;
    blockers.push_back(*blocker);
  }
  if (blockers.empty())
    return; // That there is no device at all is another rule's finding.

  const Node &first = *blockers.front();
  const Node *asker =
      request && !context.assumptions.softPlacement ? request->askers[DeviceSpec::Type] : nullptr;
  FindingBuilder finding = context.report(
      first, "{0} cannot be placed: {1} has no {2} kernel for its dtypes{3}", first, *first.op,
      types.front(),
      asker ? formatMessage(", and it must run on {0}; clear the device, or allow soft placement",
                            request->spec)
            : ", and no other device will do");
  finding.about(subjectOf(llvm::filter_to_vector(
      members, [&](const Node *node) { return !mayRunOn(*node, types.front()); })));
  for (auto [type, blocker] : llvm::drop_begin(llvm::zip_equal(types, blockers)))
    finding.note(*blocker, "{0} has no {1} kernel for its dtypes", *blocker, type);
  if (const Node *reason = asker ? asker : blockers.back(); reason != &first)
    explainTies(finding, colocation, first, *reason);
}

static void check(RuleContext &context) {
  if (context.assumptions.devices.empty())
    return;
  const auto &colocation = context.get<Colocation>();
  llvm::MapVector<const Node *, llvm::SmallVector<const Node *, 1>> groups;
  for (const Node *node : context.graph.nodes)
    if (needsKernel(*node) && !colocation.isInConflict(*node))
      groups[&colocation.leaderOf(*node)].push_back(node);
  for (const auto &[leader, members] : groups)
    checkGroup(context, members);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "text" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "lower" op: "StringLower" input: "text" device: "/device:GPU:0" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "text" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "lower" op: "StringLower" input: "text" device: "/device:CPU:0" }
)";

constexpr Rule colocationNoKernel{
    {.name = "colocation-no-kernel",
     .severity = Severity::Error,
     .summary = "No device that a colocation group may use has kernels for all its nodes.",
     .why = "TensorFlow refuses the graph. The usual case is an op that has only a CPU kernel, "
            "such as a string op or an `int32` ref variable, inside a GPU device scope. tf-tidy "
            "knows the CPU and GPU kernels of TensorFlow's Linux package, so it can tell this on a "
            "machine with no GPU. Without `--devices` this rule is silent.",
     .remedy = "Put the node on the CPU, clear its device, or turn soft placement on.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--devices /device:CPU:0,/device:GPU:0"},
    check,
};

} // namespace tftidy::rules
