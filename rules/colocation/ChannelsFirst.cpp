#include "analyzer/placement/Colocation.h"
#include "analyzer/placement/CompiledBodies.h"
#include "ops/OtherKernels.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool mustRunOnCpu(RuleContext &context, const Node &node) {
  const DeviceRequest *request = context.get<Colocation>().requestOf(node);
  if (context.assumptions.devices.empty())
    return request && request->spec[DeviceSpec::Type] == "CPU";
  auto devices = context.assumptions.devicesFor(request ? request->spec : DeviceSpec());
  return !devices.empty() && llvm::all_of(devices, [](const DeviceSpec *device) {
    return (*device)[DeviceSpec::Type] == "CPU";
  });
}

static void check(RuleContext &context) {
  llvm::SmallVector<const Node *> nodes;
  for (const Node *node : prefetched(context.graph.nodes))
    if (node->op->semantics.needsChannelsLastOnCpu &&
        node->stringAttribute("data_format").starts_with("NC") && !node->isInCluster &&
        !context.get<CompiledBodies>().rootOf(*node->body) && mustRunOnCpu(context, *node))
      nodes.push_back(node);
  if (nodes.empty())
    return;

  auto isRefused = [&](const Node *node) {
    return !hasOneDnnKernel(node->op->name) && node->body->kind == BodyKind::Graph &&
           !context.assumptions.devices.empty();
  };
  std::ranges::stable_partition(nodes, isRefused);
  const Node &first = *nodes.front();
  FindingBuilder finding = context.report(
      first, "{0} has the format {1}, and must run on a CPU, where {2} takes {3}", first,
      first.stringAttribute("data_format"), *first.op,
      hasOneDnnKernel(first.op->name) ? "that only if oneDNN is turned on" : "only channels last");
  finding.about(subjectOf(nodes)).lowerTo(Severity::Warning, !isRefused(&first));
  if (nodes.size() > 1)
    finding.note(*nodes[1], "the same holds for {0}, starting with {1}",
                 pluralize(nodes.size() - 1, "more node"), *nodes[1]);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "SpaceToDepth" input: "x" attr { key: "T" value { type: DT_FLOAT } }
       attr { key: "block_size" value { i: 2 } } attr { key: "data_format" value { s: "NCHW" } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "SpaceToDepth" input: "x" attr { key: "T" value { type: DT_FLOAT } }
       attr { key: "block_size" value { i: 2 } } attr { key: "data_format" value { s: "NHWC" } } }
)";

constexpr Rule colocationChannelsFirst{
    {.name = "colocation-channels-first",
     .severity = Severity::Error,
     .summary = "An op with its channels first must run on a CPU.",
     .why = "TensorFlow's own CPU kernels for convolutions and pools take only channels last, so a "
            "model that was trained with `NCHW` on a GPU fails on a CPU. oneDNN takes both, and "
            "TensorFlow turns it on for some processors, so for its ops this is a warning. It is "
            "one too in a function, and without `--devices`.",
     .remedy = "Build the model with `channels_last` and restore the same weights, or serve it on "
               "a GPU.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--devices /device:CPU:0"},
    check,
};

} // namespace tftidy::rules
