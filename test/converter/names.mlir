// RUN: tf-tidy convert %s -o %t.pbtxt 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: grep -E 'name:|input:| s:' %t.pbtxt | FileCheck %s
// RUN: tf-tidy check %t.pbtxt

func.func @main() {
  tf_executor.graph {
    // CHECK: name: "node_foo"
    %a = tf_executor.island wraps "tf.NoOp"() : () -> () loc("^foo")
    // CHECK-NEXT: name: "fo_o"
    // CHECK-NEXT: input: "^node_foo"
    %b = tf_executor.island(%a) wraps "tf.NoOp"() : () -> () loc("fo{o")
    // CHECK-NEXT: name: "foo"
    // CHECK-NEXT: name: "foo_2"
    // CHECK-NEXT: name: "foo_1"
    %c = tf_executor.island wraps "tf.NoOp"() : () -> () loc("foo")
    %d = tf_executor.island wraps "tf.NoOp"() : () -> () loc("foo")
    %e = tf_executor.island wraps "tf.NoOp"() : () -> () loc("foo_1")
    // CHECK-NEXT: name: "NoOp"
    // CHECK-NEXT: s: "loc:@fo_o"
    // CHECK-NEXT: s: "loc:@NoOp"
    // WARN: warning: `_class` names 'gone', which is not in the graph; 'NoOp' takes its place
    %f = tf_executor.island wraps "tf.NoOp"() {_class = ["loc:@fo{o", "loc:@gone"]} : () -> ()
    // CHECK-NEXT: name: "NoOp_1"
    // CHECK-NEXT: s: "loc:@NoOp"
    %g = tf_executor.island wraps "tf.NoOp"() {_class = ["loc:@gone"]} : () -> ()
    tf_executor.fetch
  }
  return
}
