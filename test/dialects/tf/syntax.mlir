// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -

func.func private @step(tensor<*xf32>) -> tensor<*xf32>
func.func private @more(tensor<*xf32>) -> tensor<i1>

// CHECK-LABEL: @properties
func.func @properties(%p: tensor<i1>) {
  // CHECK: "tf.Made.Up"() {a = 1 : i64, b = "property", c} : () -> ()
  "tf.Made.Up"() <{a = 1, b = "property"}> {b = "attribute", c} : () -> ()
  // CHECK: "tf.IfRegion"(%arg0) ({
  // CHECK: }) {_novel = 4 : i64, device = "", is_stateless = true}
  "tf.IfRegion"(%p) <{_novel = 4, is_stateless = true}> ({
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {device = ""} : (tensor<i1>) -> ()
  return
}

// CHECK-LABEL: @regions
func.func @regions(%x: tensor<2xf32>, %k: tensor<i32>) {
  // CHECK: "tf.CaseRegion"
  %0 = "tf.CaseRegion"(%k) ({
    "tf.Yield"(%x) : (tensor<2xf32>) -> ()
  }) : (tensor<i32>) -> tensor<?xf32>
  // With `shape_invariant`, the result need not have the shape of the operand.
  // CHECK: "tf.WhileRegion"
  %1 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: tensor<*xf32>):
    %go = func.call @more(%a) : (tensor<*xf32>) -> tensor<i1>
    "tf.Yield"(%go, %a) : (tensor<i1>, tensor<*xf32>) -> ()
  }, {
  ^bb0(%a: tensor<*xf32>):
    "tf.Yield"(%a) : (tensor<*xf32>) -> ()
  }) {shape_invariant} : (tensor<2xf32>) -> tensor<9xf32>
  return
}

// CHECK-LABEL: @functions
func.func @functions(%x: tensor<2xf32>, %k: tensor<i32>, %r: tensor<2x!tf_type.f32ref>) {
  // CHECK: "tf.While"
  %0 = "tf.While"(%x) {body = @step, cond = @more} : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK: "tf.TPUPartitionedCall"
  %1 = "tf.TPUPartitionedCall"(%x, %k) {f = @step} : (tensor<2xf32>, tensor<i32>) -> tensor<2xf32>
  // CHECK: "tf.Identity"
  %2 = "tf.Identity"(%r) : (tensor<2x!tf_type.f32ref>) -> tensor<*xf32>
  // A lint rule reports this one.
  // CHECK: "tf.Assign"
  %3 = "tf.Assign"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
