#include "rules/Rule.h"

namespace tftidy::rules {

constexpr llvm::StringLiteral bad = R"(
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "mhlo.negate"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
)";

constexpr llvm::StringLiteral good = R"(
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
)";

constexpr Rule graphUnknownDialect{
    {.name = "graph-unknown-dialect",
     .severity = Severity::Note,
     .summary = "The MLIR has ops of a dialect that tf-tidy does not know.",
     .why = "They are read in their generic form, and nothing is assumed about what they do. There "
            "is one note for each dialect.",
     .remedy = "Nothing is wrong. To have everything checked, dump the module before the pass that "
               "brings the dialect in.",
     .bad = bad,
     .good = good},
};

} // namespace tftidy::rules
