#include "rules/Rule.h"

namespace tftidy::rules {

constexpr llvm::StringLiteral bad = R"(
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %z = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %z : tensor<f32>
  }
  return %y : tensor<f32>
}
)";

constexpr llvm::StringLiteral good = R"(
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %z, %done = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %z : tensor<f32>
  }
  return %y : tensor<f32>
}
)";

constexpr Rule graphInvalidMlir{
    {.name = "graph-invalid-mlir",
     .severity = Severity::Error,
     .summary = "The MLIR parses, but breaks a rule of its dialect.",
     .why = "TensorFlow's verifier rejects it: an island outside a graph, say, or a branch that "
            "names no function. No other rule looks at a module that does not verify. With "
            "`--split-input-file`, the other parts of the file are still checked.",
     .remedy = "Correct what the message describes.",
     .bad = bad,
     .good = good},
};

} // namespace tftidy::rules
