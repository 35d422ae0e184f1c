// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -

func.func private @far(%a: tensor<f32>) -> tensor<f32>

// CHECK-LABEL: @replicas
func.func @replicas(%a: tensor<f32>, %b: tensor<f32>, %w: tensor<i32>) {
  // Replicated inputs move before packed ones.
  // CHECK: :4 = tf_device.replicate([%arg0, %arg1] as [[OWN:%.*]]: tensor<f32>, %arg2 as [[SAME:%.*]]: tensor<i32>) {n = 2 : i32} {
  // CHECK-NEXT: tf_device.return [[SAME]], [[OWN]] : tensor<i32>, tensor<f32>
  %r:4 = tf_device.replicate(%w as %same: tensor<i32>, [%a, %b] as %own: tensor<f32>) {n = 2 : i32} {
    tf_device.return %same, %own : tensor<i32>, tensor<f32>
  }
  // CHECK: "tf.Use"(%0#1, %0#2) : (tensor<i32>, tensor<f32>)
  "tf.Use"(%r#1, %r#2) : (tensor<i32>, tensor<f32>) -> ()
  // CHECK: tf_device.replicate {devices = {CORE = ["a", "b"]}, n = 2 : i32} {
  // CHECK-NEXT: tf_device.return
  tf_device.replicate() {devices = {CORE = ["a", "b"]}, n = 2 : i32} {}
  // CHECK: tf_device.replicate {n = 3 : i32} {
  "tf_device.replicate"() ({ tf_device.return }) {n = 3 : i32} : () -> ()
  // The custom form cannot give the argument another type.
  // CHECK: "tf_device.replicate"(%arg0)
  // CHECK: {n = 2 : i32, operandSegmentSizes = array<i32: 0, 1>}
  "tf_device.replicate"(%a) ({
  ^bb0(%any: tensor<*xf32>):
    tf_device.return
  }) {n = 2 : i32, operand_segment_sizes = array<i32: 0, 1>} : (tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @regions
func.func @regions(%a: tensor<f32>) {
  // CHECK: "tf_device.parallel_execute"
  %0:2 = "tf_device.parallel_execute"() ({
    // CHECK: "tf_device.launch"
    // CHECK: }) {device = "/device:CPU:0", mark}
    %1 = "tf_device.launch"() <{device = "/device:CPU:0", mark}> ({
      %2 = func.call @far(%a) : (tensor<f32>) -> tensor<f32>
      tf_device.return %2 : tensor<f32>
    }) : () -> tensor<f32>
    tf_device.return %1 : tensor<f32>
  }, {
    // CHECK: "tf_device.cluster_func"(%arg0) {func = @far}
    %1 = "tf_device.cluster_func"(%a) <{func = @far}> : (tensor<f32>) -> tensor<f32>
    // CHECK: tf_device.return {mark} %{{.*}} : tensor<f32>
    tf_device.return {mark} %1 : tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  return
}

// CHECK-LABEL: @hosts
func.func @hosts(%a: tensor<f32>) {
  // CHECK: tf_device.send %arg0 "left" "/job:b" : tensor<f32>
  tf_device.send %a "left" "/job:b" : tensor<f32>
  // CHECK: %0 = tf_device.receive "right" "/job:b" : tensor<f32>
  %0 = tf_device.receive "right" "/job:b" : tensor<f32>
  // CHECK: tf_device.remote_run "/job:b" @far(%0) : (tensor<f32>) -> tensor<f32>
  %1 = tf_device.remote_run "/job:b" @far(%0) : (tensor<f32>) -> tensor<f32>
  return
}
