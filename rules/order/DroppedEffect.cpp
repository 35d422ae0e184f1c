#include "analyzer/order/Steps.h"
#include "analyzer/state/Accesses.h"
#include "rules/Rule.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  llvm::DenseSet<const Node *> reported;
  for (const Body &body : context.graph.bodies) {
    if (!body.result)
      continue;
    for (Accesses::Group group : context.get<Accesses>().in(body))
      for (const Access &access : group)
        if (isWrite(access.effect) && access.resource->scope != Resource::Scope::Private &&
            !context.get<Steps>().isRun(*access.node) && reported.insert(access.node).second)
          context.report(*access.node,
                         "{0} {1} {2}, but no output of {3} needs it, so it may not run; make it a "
                         "control output",
                         *access.node, verbFor(access.effect), *access.resource, body);
  }
}

constexpr llvm::StringLiteral bad = R"(
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @store(%v: !var, %x: tensor<f32>) {
  tf_executor.graph {
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    tf_executor.fetch
  }
  return
}
)";

constexpr llvm::StringLiteral good = R"(
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @store(%v: !var, %x: tensor<f32>) {
  tf_executor.graph {
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> ()
    tf_executor.fetch %set : !tf_executor.control
  }
  return
}
)";

constexpr Rule orderDroppedEffect{
    {.name = "order-dropped-effect",
     .severity = Severity::Warning,
     .summary =
         "A function writes state, but none of its results or control outputs needs the write.",
     .why = "TensorFlow prunes what a function's outputs do not need, so the write may never "
            "happen. In MLIR the same goes for an island that no fetch needs.",
     .remedy =
         "Make the write a control output of the function, or add its control result to the fetch.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
