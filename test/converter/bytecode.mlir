// Bytecode gives the same module back, and `fix` keeps the form.
// RUN: tf-tidy convert %s -o %t.mlirbc && head -c 2 %t.mlirbc | grep ML
// RUN: tf-tidy convert %s -o %t.mlir && tf-tidy convert %t.mlirbc --to mlir -o - | diff %t.mlir -
// RUN: tf-tidy fix %t.mlirbc -o %t.fixed && head -c 2 %t.fixed | grep ML
// RUN: tf-tidy convert %t.fixed --to mlir -o - | FileCheck %s

// CHECK: "tf.VarHandleOp"() {{.*}}shared_name = "gain"
func.func @main() -> tensor<f32> {
  %v = "tf.VariableV2"() {shape = #tf_type.shape<>} : () -> tensor<!tf_type.f32ref> loc("gain")
  %y = "tf.Identity"(%v) : (tensor<!tf_type.f32ref>) -> tensor<f32> loc("gain/read")
  return %y : tensor<f32>
}
