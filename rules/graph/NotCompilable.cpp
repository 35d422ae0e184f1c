#include "analyzer/order/Steps.h"
#include "analyzer/placement/CompiledBodies.h"
#include "ops/OtherKernels.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool lacksXlaKernel(const Node &node) {
  // An op with no kernel at all may be one of XLA's that is newer than our list of them.
  return node.op->origin == OpDef::Origin::Registry && !node.op->kernels.empty() && !node.call &&
         !node.op->semantics.isDataflowControl() &&
         !node.attributes.contains("_xla_outside_compilation") && !hasXlaKernel(node.op->name);
}

static void checkBody(RuleContext &context, const Body &body, const Body &root) {
  // What follows from constants alone is folded before the function is compiled.
  llvm::DenseSet<const Node *> varying;
  llvm::SmallVector<const Node *> blockers;
  for (const Node *node : context.get<Topology>().order(body)) {
    if (node->kind != NodeKind::Argument && !node->op->isStateful &&
        llvm::none_of(node->inputs,
                      [&](const Input &input) { return varying.contains(input.value->node); }))
      continue;
    varying.insert(node);
    if (lacksXlaKernel(*node) && context.get<Steps>().isRun(*node))
      blockers.push_back(node);
  }
  if (blockers.empty())
    return;
  const Node &first = *blockers.front();
  FindingBuilder finding =
      context.report(first, "XLA cannot compile {0}, {1}, and {2} is marked with `jit_compile`",
                     first, withArticle(first.op->name), root);
  finding.about(subjectOf(blockers));
  for (const Node *other : llvm::ArrayRef(blockers).drop_front().take_front(4))
    finding.note(*other, "nor can it compile {0}, {1}", *other, withArticle(other->op->name));
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    if (const Body *root = context.get<CompiledBodies>().rootOf(body))
      checkBody(context, body, *root);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "f" input: "x" }
library { function {
  signature { name: "f" input_arg { name: "x" type: DT_FLOAT }
              output_arg { name: "y" type: DT_STRING } }
  attr { key: "_XlaMustCompile" value { b: true } }
  node_def { name: "text" op: "AsString" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
  ret { key: "y" value: "text:output:0" } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "f" input: "x" }
library { function {
  signature { name: "f" input_arg { name: "x" type: DT_FLOAT }
              output_arg { name: "y" type: DT_FLOAT } }
  attr { key: "_XlaMustCompile" value { b: true } }
  node_def { name: "root" op: "Sqrt" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
  ret { key: "y" value: "root:y:0" } } }
)";

constexpr Rule graphNotCompilable{
    {.name = "graph-not-compilable",
     .severity = Severity::Error,
     .summary = "A function with `jit_compile=True` runs an op that XLA cannot compile.",
     .why = "The model loads, and the first call of the function fails. XLA has no strings, "
            "tables, files or Python callbacks.",
     .remedy = "Move the op out of the function, or export it without `jit_compile`.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
