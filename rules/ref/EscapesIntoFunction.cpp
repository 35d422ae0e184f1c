#include "analyzer/structure/CallGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void checkCall(RuleContext &context, const Node &node, const Invocation &invocation) {
  const Body *callee = invocation.body;
  if (!callee || callee->kind != BodyKind::Function || node.call->kind == CallKind::Opaque)
    return;
  const auto argument =
      llvm::find_if(callee->arguments, [](const Node *a) { return a->outputs.front().isRef(); });
  if (argument != callee->arguments.end())
    context
        .report(node, "{0} calls {1}, whose {2} is a ref; pass a value or a resource handle", node,
                *callee, **argument)
        .lowerTo(Severity::Warning, !context.graph.traits.attributesAreComplete)
        .note(**argument, "{0} is declared here", **argument);
  else if (llvm::any_of(node.outputs, std::mem_fn(&Value::isRef)))
    context
        .report(node, "{0} takes a ref as a result of {1}; return a value or a resource handle",
                node, *callee)
        .lowerTo(Severity::Warning);
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    for (const Node *node : context.get<CallGraph>().callsIn(body))
      for (const Invocation &invocation : node->call->invocations)
        checkCall(context, *node, invocation);

  for (const Reference &reference : context.graph.references)
    if (reference.kind == ReferenceKind::SignatureOutput && reference.value &&
        reference.value->isRef())
      context
          .report(*reference.node,
                  "signature {0} returns the ref {1}, which `tf.saved_model.load` rejects; return "
                  "an Identity of it",
                  quote(reference.owner), *reference.value)
          .lowerTo(Severity::Note);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "call" op: "Step" input: "w" }
library { function { signature { name: "Step" input_arg { name: "w" type: DT_FLOAT is_ref: true } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "call" op: "Step" input: "w" }
library { function { signature { name: "Step" input_arg { name: "w" type: DT_FLOAT } } } }
)";

constexpr Rule refEscapesIntoFunction{
    {.name = "ref-escapes-into-function",
     .severity = Severity::Error,
     .summary = "A ref is passed into a function or out of one.",
     .why = "Functions take and give values. TensorFlow aborts when it calls a function whose "
            "argument is a ref. In MLIR such a call is legal, but cannot be exported or run, and "
            "this is a warning. A signature that returns a ref works in serving, but "
            "`tf.saved_model.load` rejects it; that is a note.",
     .remedy = "Pass the variable's value, or make it a resource variable and pass its handle.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
