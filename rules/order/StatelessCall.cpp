#include "analyzer/structure/CallGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool claimsNoEffects(const Node &node) {
  return node.has(Trait::DeclaredStateless) || node.boolAttribute("is_stateless") == true;
}

/// TensorFlow marks many harmless ops as stateful, only to keep them from being folded.
static bool hasEffects(const Node &node) {
  return isWrite(node.op->semantics.effects[0]) ||
         node.has(Trait::Random | Trait::DoesIo | Trait::Saves);
}

static void check(RuleContext &context) {
  const auto &calls = context.get<CallGraph>();
  BodyMap<const Node *> witnesses(context.graph);
  auto witnessIn = [&](const Node &call) -> const Node * {
    for (const Invocation &invocation : call.call->invocations)
      if (invocation.body && witnesses[*invocation.body])
        return witnesses[*invocation.body];
    return nullptr;
  };

  for (const Body *body : calls.calleesFirst()) {
    if (body->kind != BodyKind::Graph)
      if (auto found =
              llvm::find_if(body->nodes, [](const Node *node) { return hasEffects(*node); });
          found != body->nodes.end())
        witnesses[*body] = *found;
    for (const Node *call : calls.callsIn(*body)) {
      const Node *witness = call->call->kind == CallKind::Opaque ? nullptr : witnessIn(*call);
      if (witness && claimsNoEffects(*call))
        context
            .report(*call,
                    "{0} is marked as stateless, but runs {1}, which has effects; use the stateful "
                    "form",
                    *call, *witness)
            .note(*witness, "{0} is {1} op", *witness, withArticle(witness->op->name));
      else if (!witnesses[*body])
        witnesses[*body] = witness;
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%go: tensor<i1>, %v: !var, %x: tensor<f32>) {
  "tf.IfRegion"(%go) ({
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = true} : (tensor<i1>) -> ()
  return
}
)";

constexpr llvm::StringLiteral good = R"(
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%go: tensor<i1>, %v: !var, %x: tensor<f32>) {
  "tf.IfRegion"(%go) ({
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}
)";

constexpr Rule orderStatelessCall{
    {.name = "order-stateless-call",
     .severity = Severity::Warning,
     .summary = "A call that is marked as stateless runs an op that has effects.",
     .why =
         "TensorFlow may remove a stateless call whose results are unused, merge two that have the "
         "same inputs, fold it into a constant, and reorder it. This holds for `is_stateless = "
         "true`, `PartitionedCall`, `StatelessIf`, `StatelessCase` and `StatelessWhile`.",
     .remedy = "Use the stateful form of the op, or set `is_stateless = false`.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
