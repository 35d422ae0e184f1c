#include "analyzer/order/AliasedArguments.h"
#include "rules/Rule.h"
#include "rules/order/RaceReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const AliasedArguments::Hazard &hazard : context.get<AliasedArguments>().hazards()) {
    FindingBuilder finding = context.report(
        *hazard.call,
        "{0} makes {1} both {2} and {3} of {4}, which {5} one and {6} the other in no fixed order; "
        "pass different resources, or order the two",
        *hazard.call, *hazard.resource, *hazard.first.resource, *hazard.second.resource,
        *hazard.first.node->body, verbFor(hazard.first.effect), verbFor(hazard.second.effect));
    explainAccess(finding, hazard.first);
    explainAccess(finding, hazard.second);
    finding.note(hazard.resource->declaration(), "{0} is declared here", *hazard.resource);
  }
}

constexpr llvm::StringLiteral bad = R"(
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %w: !var, %x: tensor<f32>) {
  %old = func.call @swap(%v, %v, %x) : (!var, !var, tensor<f32>) -> tensor<f32>
  return
}
func.func private @swap(%from: !var, %to: !var, %x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %old, %read = tf_executor.island wraps "tf.ReadVariableOp"(%from) : (!var) -> tensor<f32>
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%to, %x) : (!var, tensor<f32>) -> ()
    tf_executor.fetch %old, %set : tensor<f32>, !tf_executor.control
  }
  return %result : tensor<f32>
}
)";

constexpr llvm::StringLiteral good = R"(
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v: !var, %w: !var, %x: tensor<f32>) {
  %old = func.call @swap(%v, %w, %x) : (!var, !var, tensor<f32>) -> tensor<f32>
  return
}
func.func private @swap(%from: !var, %to: !var, %x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %old, %read = tf_executor.island wraps "tf.ReadVariableOp"(%from) : (!var) -> tensor<f32>
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%to, %x) : (!var, tensor<f32>) -> ()
    tf_executor.fetch %old, %set : tensor<f32>, !tf_executor.control
  }
  return %result : tensor<f32>
}
)";

constexpr Rule aliasArguments{
    {.name = "alias-arguments",
     .severity = Severity::Warning,
     .summary = "A call passes one resource as two arguments of a function that does not order its "
                "accesses to them.",
     .why = "`tf.function` orders the accesses to each argument, and takes different arguments for "
            "different resources. If they are one, a write to the first races with a use of the "
            "second.",
     .remedy = "Pass different resources, trace the function again with the one resource, or add a "
               "control edge in its body.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
