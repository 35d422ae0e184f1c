// RUN: tf-tidy convert %s -o %t.pbtxt
// RUN: tr -s ' \n' ' ' < %t.pbtxt | FileCheck %s
// RUN: tf-tidy check %t.pbtxt

// What a loop captures becomes a value of the loop, which its body passes on.
// CHECK: name: "loop" op: "StatelessWhile" input: "arg0" input: "arg1" input: "arg2" attr
// CHECK: key: "T" value { list { type: DT_INT32 type: DT_INT32 type: DT_INT32 } }
// CHECK: name: "choice" op: "If" input: "arg3" input: "loop" input: "arg0" attr
// CHECK: signature { name: "whileregion" input_arg { name: "arg0" type: DT_INT32 } input_arg { name: "arg1" type: DT_INT32 } input_arg { name: "unused" type: DT_INT32 } output_arg { name: "result0" type: DT_BOOL } }
// CHECK: signature { name: "whileregion_1" input_arg { name: "arg0" type: DT_INT32 } input_arg { name: "unused" type: DT_INT32 } input_arg { name: "arg1" type: DT_INT32 }
// CHECK: ret { key: "result0" value: "AddV2:z:0" } ret { key: "result1" value: "unused" } ret { key: "result2" value: "arg1" }
// CHECK: signature { name: "ifregion" input_arg { name: "arg0" type: DT_INT32 } input_arg { name: "unused"
// CHECK: signature { name: "ifregion_1" input_arg { name: "unused" type: DT_INT32 } input_arg { name: "arg0"
func.func @main(%start: tensor<i32>, %limit: tensor<i32>, %step: tensor<i32>, %p: tensor<i1>) -> tensor<i32> {
  %end = "tf.WhileRegion"(%start) ({
  ^bb0(%i: tensor<i32>):
    %more = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>):
    %next = "tf.AddV2"(%i, %step) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%next) : (tensor<i32>) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> tensor<i32> loc("loop")
  %result = "tf.IfRegion"(%p) ({
    "tf.Yield"(%end) : (tensor<i32>) -> ()
  }, {
    "tf.Yield"(%start) : (tensor<i32>) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> tensor<i32> loc("choice")
  return %result : tensor<i32>
}
