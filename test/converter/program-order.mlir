// RUN: tf-tidy convert %s -o %t.pbtxt
// RUN: tr -s ' \n' ' ' < %t.pbtxt | FileCheck %s
// RUN: tf-tidy check %t.pbtxt

!handle = tensor<!tf_type.resource<tensor<2xf32>>>

// Effects keep their order, and other ops wait only for their inputs.
// CHECK: name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape { dim { size: 2 } } } }
// CHECK: name: "v" op: "VarHandleOp" attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape { dim { size: 2 } } } }
// CHECK: name: "set" op: "AssignVariableOp" input: "v" input: "x" attr
// CHECK: name: "sum" op: "AddN" input: "x" input: "x" attr { key: "N" value { i: 2 } } attr { key: "T" value { type: DT_FLOAT } }
// CHECK: name: "get" op: "ReadVariableOp" input: "v" input: "^set" device: "/cpu:0" attr
// CHECK: name: "again" op: "AssignVariableOp" input: "v" input: "sum" input: "^get" attr
// CHECK: name: "main" op: "NoOp" input: "^again" }
// CHECK: name: "y" op: "Identity" input: "get" input: "^main"
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf.entry_function = {inputs = "x:0", outputs = "y:0"}} {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !handle
  "tf.AssignVariableOp"(%v, %x) : (!handle, tensor<2xf32>) -> () loc("set")
  %sum = "tf.AddN"(%x, %x) {N = 5, T = "tfdtype$DT_INT32"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("sum")
  %y = "tf_device.launch"() ({
    %got = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<2xf32> loc("get")
    tf_device.return %got : tensor<2xf32>
  }) {device = "/cpu:0"} : () -> tensor<2xf32>
  "tf.AssignVariableOp"(%v, %sum) : (!handle, tensor<2xf32>) -> () loc("again")
  return %y : tensor<2xf32>
}

// An island is dead as a whole, even the ops in it that do not take the dead value.
// CHECK: name: "first" op: "ReadVariableOp" input: "arg0" input: "^pick" input: "^pick/pivot"
// CHECK: name: "second" op: "AssignVariableOp" input: "arg0" input: "pick:output_true:0" input: "^first"
// CHECK: name: "pick/pivot" op: "Identity" input: "pick:output_true:0"
// CHECK: control_ret { key: "second" value: "second" }
func.func private @guarded(%v: !handle, %x: tensor<2xf32>, %p: tensor<i1>) {
  tf_executor.graph {
    %no, %yes, %picked = tf_executor.Switch %x, %p : tensor<2xf32> loc("pick")
    %done = tf_executor.island {
      %old = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<2xf32> loc("first")
      "tf.AssignVariableOp"(%v, %yes) : (!handle, tensor<2xf32>) -> () loc("second")
      tf_executor.yield
    }
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}

// One executor graph ends before the next starts.
// CHECK: name: "early" op: "Neg"
// CHECK: name: "NoOp" op: "NoOp" input: "^early"
// CHECK: name: "late" op: "NoOp" input: "^NoOp"
// CHECK: control_ret { key: "late" value: "late" }
func.func private @two_graphs(%x: tensor<f32>) -> tensor<f32> {
  %first = tf_executor.graph {
    %y, %c = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("early")
    tf_executor.fetch %y : tensor<f32>
  }
  tf_executor.graph {
    %c = tf_executor.island wraps "tf.NoOp"() : () -> () loc("late")
    tf_executor.fetch %c : !tf_executor.control
  }
  return %first : tensor<f32>
}
