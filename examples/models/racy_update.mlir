// The result reads the step counter while another island increments it, in no fixed order.

func.func @step() -> tensor<i64> {
  %result = tf_executor.graph {
    %step, %c0 = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "step"}
        : () -> tensor<!tf_type.resource<tensor<i64>>> loc("step")
    %one, %c1 = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i64>}
        : () -> tensor<i64> loc("one")
    %incremented = tf_executor.island wraps "tf.AssignAddVariableOp"(%step, %one)
        : (tensor<!tf_type.resource<tensor<i64>>>, tensor<i64>) -> () loc("increment")
    %value, %c2 = tf_executor.island wraps "tf.ReadVariableOp"(%step)
        : (tensor<!tf_type.resource<tensor<i64>>>) -> tensor<i64> loc("read")
    tf_executor.fetch %value, %incremented : tensor<i64>, !tf_executor.control
  }
  return %result : tensor<i64>
}
