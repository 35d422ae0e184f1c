// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -

// CHECK: module attributes {tf_saved_model.semantics}
module attributes {tf_saved_model.semantics} {
  // CHECK: "tf_saved_model.session_initializer"() {initializers = [@load]}
  "tf_saved_model.session_initializer"() <{initializers = [@load]}> : () -> ()
  // CHECK: "tf_saved_model.asset"() {filename = "words.txt", sym_name = "words"}
  "tf_saved_model.asset"() <{filename = "words.txt", sym_name = "words"}> : () -> ()
  // CHECK: "tf_saved_model.global_tensor"() {is_mutable, sym_name = "gain", type = tensor<?xf32>, value = dense<5.000000e-01> : tensor<2xf32>}
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "gain", type = tensor<?xf32>, value = dense<0.5> : tensor<2xf32>}> : () -> ()

  // CHECK: @load(%arg0: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
  func.func @load(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["load"], tf_saved_model.initializer_type = "init_op"} {
    return
  }

  // CHECK: @serve(%arg0: tensor<f32> {tf_saved_model.index_path = [0, "x"]}, %arg1: {{.*}} {tf_saved_model.bound_input = @gain})
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = [0, "x"]},
                   %g: tensor<!tf_type.resource<tensor<?xf32>>> {tf_saved_model.bound_input = @gain})
      -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serve"]} {
    return %x : tensor<f32>
  }
}
