#include "analyzer/placement/CompiledBodies.h"
#include "analyzer/placement/Kernels.h"
#include "ops/History.h"
#include "ops/OtherKernels.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

/// True if the node may go to a compiler, or to a device whose kernels we do not know.
static bool mayRunElsewhere(RuleContext &context, const Node &node) {
  bool namesOtherDevice = node.device.contains("device:") && !node.device.contains("device:CPU") &&
                          !node.device.contains("device:GPU");
  return namesOtherDevice || node.attributes.contains("_tpu_replicate") ||
         context.get<CompiledBodies>().rootOf(*node.body) ||
         (node.op->kernels.empty() && needsNoKernel(node.op->name));
}

/// That is `runtime-unsupported`.
static bool hasLostItsKernels(const OpDef &op) {
  return op.kernels.empty() && history::releasesWhere(op.name, history::Fact::Kind::HasCpuKernel) !=
                                   history::everyRelease();
}

/// A dtype that the op does not even allow is another rule's finding.
static bool hasAllowedDtypes(const Node &node) {
  return llvm::all_of(node.op->attributes, [&](const AttrDef &wanted) {
    return wanted.kind != AttrKind::Type || wanted.isList || wanted.allowed.empty() ||
           llvm::is_contained(wanted.allowed, node.attribute(wanted.name));
  });
}

static void check(RuleContext &context) {
  // With a list of devices, `colocation-no-kernel` can tell more.
  if (!context.graph.traits.attributesAreComplete || !context.assumptions.devices.empty())
    return;
  llvm::MapVector<const OpDef *, llvm::SmallVector<const Node *, 1>> byOp;
  // Nodes that are alike share their attributes.
  llvm::DenseMap<const OpDef *, mlir::DictionaryAttr> lastFine;
  for (const Node *node : prefetched(context.graph.nodes)) {
    mlir::DictionaryAttr &fine = lastFine[node->op];
    if (fine == node->attributes || mayRunOn(*node, "CPU") || mayRunOn(*node, "GPU"))
      fine = node->attributes;
    else if (!mayRunElsewhere(context, *node) && hasAllowedDtypes(*node))
      byOp[node->op].push_back(node);
  }

  for (const auto &[op, nodes] : byOp) {
    if (hasLostItsKernels(*op))
      continue;
    const Node &first = *nodes.front();
    FindingBuilder finding =
        context.report(first, "{0} cannot run: {1} has no kernel{2} on a CPU or a GPU", first, *op,
                       op->kernels.empty() ? "" : " for its dtypes");
    finding.about(op->name.str())
        .lowerTo(Severity::Warning, op->kernels.empty() || first.body->kind != BodyKind::Graph);
    if (nodes.size() > 1)
      finding.note(*nodes[1], "nor can {0}, starting with {1}",
                   pluralize(nodes.size() - 1, "more node"), *nodes[1]);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_HALF } } }
node { name: "y" op: "Mod" input: "x" input: "x" attr { key: "T" value { type: DT_HALF } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Mod" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphNoKernel{
    {.name = "graph-no-kernel",
     .severity = Severity::Error,
     .summary = "TensorFlow has no kernel for a node on any CPU or GPU.",
     .why = "An op's definition may allow a dtype that none of its kernels takes, and a session "
            "then refuses the whole graph. It usually comes from turning a model to `float16`. "
            "This is a warning in a function, which is placed only when it is called, and for an "
            "op that has no kernel at all, as a library may bring one. With `--devices`, "
            "`colocation-no-kernel` takes its place.",
     .remedy = "Cast to a dtype that has a kernel around the node, or use another op.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
