// RUN: tftidy-roundtrip %s | FileCheck %s

// CHECK: func.func private @helper(tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.f32ref>)
func private @helper(tensor<!tf.resource<tensor<f32>>>, tensor<!tf.f32ref>)

// CHECK: func.func @main()
func @main() -> tensor<i32> {
  // CHECK: arith.constant dense<3> : tensor<i32>
  %0 = constant dense<3> : tensor<i32>
  // CHECK: {call = "func @kept", f = #tf_type.func<@helper, {}>, shape = #tf_type.shape<2x?>,
  // CHECK-SAME: value = #tf_type<tensor_proto : "0x7466"> : tensor<!tf_type.string>}
  "tf.Old"() {call = "func @kept", f = #tf.func<@helper, {}>, shape = #tf.shape<2x?>,
              value = opaque<"tf", "0x7466"> : tensor<!tf.string>} : () -> ()
  // CHECK: cf.br ^bb1
  br ^bb1
^bb1:
  // CHECK: return %{{.*}} : tensor<i32>
  std.return %0 : tensor<i32>
}
