// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -

// CHECK-LABEL: @binary
func.func @binary(%a: tensor<6xf32>, %s: tensor<f32>) {
  // CHECK: "tfl.sub"(%arg0, %arg0) {fused_activation_function = "TANH"} : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  %0 = tfl.sub %a, %a {fused_activation_function = "TANH"} : tensor<6xf32>
  // CHECK: "tfl.less"(%0, %arg1) {mark} : (tensor<6xf32>, tensor<f32>) -> tensor<6xi1>
  %1 = tfl.less(%0, %s) <{mark}> : (tensor<6xf32>, tensor<f32>) -> tensor<6xi1>
  return
}

// CHECK-LABEL: @attributes
func.func @attributes() {
  // CHECK: {mode = #tfl<mirror_pad_attr REFLECT>, sparse = #tfl.dimension_metadata<format = DENSE, segments = [1, 2]>}
  // CHECK-SAME: tensor<2x!quant.uniform<i8:f32, 2.500000e-01:-3>>
  %0 = "tfl.pseudo_qconst"() {mode = #tfl<mirror_pad_attr REFLECT>, sparse = #tfl.dimension_metadata<format = DENSE, segments = [1, 2]>}
      : () -> tensor<2x!quant.uniform<i8:f32, 0.25:-3>>
  return
}

// CHECK-LABEL: @control
func.func @control(%a: tensor<f32>, %p: tensor<i1>) {
  // CHECK: %outputs, %control = tfl.control_node controls "tfl.neg"(%arg0)
  %0, %c = tfl.control_node() controls "tfl.neg"(%a) : (tensor<f32>) -> tensor<f32>
  // CHECK: tfl.control_node(%control) controls "tfl.abs"(%outputs)
  %1, %d = tfl.control_node(%c) {
    %2 = "tfl.abs"(%0) : (tensor<f32>) -> tensor<f32>
    "tfl.yield"(%2) : (tensor<f32>) -> ()
  }
  // CHECK: "tfl.if"(%arg1)
  "tfl.if"(%p) ({
    "tfl.yield"() : () -> ()
  }, {
  }) : (tensor<i1>) -> ()
  // CHECK: "tfl.while"(%arg0)
  // CHECK: {is_stateless = true}
  %3 = "tfl.while"(%a) <{is_stateless = true}> ({
  ^bb0(%i: tensor<f32>):
    "tfl.yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<f32>):
    "tfl.yield"(%i) : (tensor<f32>) -> ()
  }) : (tensor<f32>) -> tensor<f32>
  return
}
