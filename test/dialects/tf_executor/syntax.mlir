// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -

// CHECK-LABEL: @islands
func.func @islands(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    // CHECK: = tf_executor.island wraps "tf.Neg"(%arg0) {device = "a"} : (tensor<f32>) -> tensor<f32> loc("neg")
    %a:2 = tf_executor.island wraps "tf.Neg"(%x) <{device = "a"}> : (tensor<f32>) -> tensor<f32> loc("neg")
    // CHECK: = tf_executor.island(%control) {
    // CHECK: tf_executor.yield %{{.*}} : tensor<f32>
    // CHECK-NEXT: } {mark}
    %b:2 = tf_executor.island(%a#1) {
      %t = "tf.Sqrt"(%a#0) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %t : tensor<f32>
    } {mark}
    // CHECK: = tf_executor.island {
    // CHECK-NEXT: tf_executor.yield
    %c = tf_executor.island {}
    // CHECK: = tf_executor.ControlTrigger {}
    %d = tf_executor.ControlTrigger {}
    // CHECK: = tf_executor.ControlTrigger %{{.*}}, %{{.*}} {mark}
    %e = tf_executor.ControlTrigger %c, %d {mark}
    // CHECK: tf_executor.fetch %{{.*}}, %{{.*}} : tensor<f32>, !tf_executor.control
    tf_executor.fetch %b#0, %e : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: @loop
func.func @loop(%x: tensor<f32>, %go: tensor<i1>, %k: tensor<i32>) {
  tf_executor.graph {
    // CHECK: [[BACK:%.*]], %token, %{{.*}} = tf_executor.NextIteration.Source : tensor<f32>
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    // CHECK: [[IN:%.*]], [[ENTERED:%.*]] = tf_executor.Enter %arg0 frame "a\22b" parallel_iterations 3 constant : tensor<f32>
    %in:2 = tf_executor.Enter %x frame "a\"b" parallel_iterations 3 constant : tensor<f32>
    // CHECK: [[M:%.*]], %valueIndex, [[MERGED:%.*]] = tf_executor.Merge [[IN]], [[BACK]], [[ENTERED]] : tensor<f32> {N = 2 : i64}
    %m:3 = tf_executor.Merge %in#0, %back#0, %in#1 : tensor<f32> {N = 2}
    // CHECK: [[P:%.*]], %{{.*}} = tf_executor.LoopCond %arg1, [[MERGED]] : tensor<i1>
    %p:2 = tf_executor.LoopCond %go, %m#2 : tensor<i1>
    // CHECK: %falseOutput, %trueOutput, [[SWITCHED:%.*]] = tf_executor.Switch [[M]], [[P]] : tensor<f32>
    %s:3 = tf_executor.Switch %m#0, %p#0 : tensor<f32>
    // CHECK: tf_executor.NextIteration.Sink [%token] %trueOutput, [[SWITCHED]] : tensor<f32>
    tf_executor.NextIteration.Sink [%back#1] %s#1, %s#2 : tensor<f32>
    // CHECK: [[OUT:%.*]], [[LEFT:%.*]] = tf_executor.Exit %falseOutput : tensor<f32>
    %out:2 = tf_executor.Exit %s#0 : tensor<f32>
    // CHECK: :3, %{{.*}} = tf_executor._SwitchN [[OUT]], %arg2 of 3 ([[LEFT]]) : tensor<f32>
    %ways:4 = tf_executor._SwitchN %out#0, %k of 3 (%out#1) : tensor<f32>
  }
  return
}

// Types along an edge need only be compatible, and a ref may be dropped.
// CHECK-LABEL: @loose
func.func @loose(%r: tensor<2x!tf_type.f32ref>, %k: tensor<i32>) {
  tf_executor.graph {
    // CHECK: Enter %arg0 frame "f" : (tensor<2x!tf_type.f32ref>) -> (tensor<*xf32>, !tf_executor.control)
    %a:2 = "tf_executor.Enter"(%r) <{frame_name = "f"}> : (tensor<2x!tf_type.f32ref>) -> (tensor<*xf32>, !tf_executor.control)
    // CHECK: Merge %arg0 : (tensor<2x!tf_type.f32ref>) -> (tensor<?xf32>, tensor<i32>, !tf_executor.control)
    %b:3 = tf_executor.Merge %r : (tensor<2x!tf_type.f32ref>) -> (tensor<?xf32>, tensor<i32>, !tf_executor.control)
    // CHECK: "tf_executor.Exit"(%arg0) : (tensor<2x!tf_type.f32ref>) -> (tensor<2xf32>, !tf_executor.control)
    %c:2 = "tf_executor.Exit"(%r) : (tensor<2x!tf_type.f32ref>) -> (tensor<2xf32>, !tf_executor.control)
    // CHECK: "tf_executor._SwitchN"(%arg0, %arg1) {num_outs = 1 : i64}
    %d:2 = "tf_executor._SwitchN"(%r, %k) {num_outs = 1} : (tensor<2x!tf_type.f32ref>, tensor<i32>) -> (tensor<2xf32>, !tf_executor.control)
  }
  return
}
