// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.colour' is not an attribute that an op can have
  func.func @f() attributes {tf_saved_model.exported_names = ["f"], tf_saved_model.colour} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.colour' is not an attribute that an argument can have
  func.func @f(%x: tensor<f32> {tf_saved_model.colour}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.bound_input' is not an attribute that a result can have
  func.func private @f() -> (tensor<f32> {tf_saved_model.bound_input = @f})
}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.semantics' belongs on a module
func.func private @f() attributes {tf_saved_model.semantics}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.exported_names' needs 'tf_saved_model.semantics' on the enclosing module
func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.exported_names' must be a list of strings
  func.func @f() attributes {tf_saved_model.exported_names = ["a", 2]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.index_path' must be a list of strings and 64-bit integers
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = [1 : i8]}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.initializer_type' must be "restore_op" or "init_op"
  func.func @f() attributes {tf_saved_model.exported_names = ["f"], tf_saved_model.initializer_type = "later"} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.global_tensor' op has the type 'tensor<2xf32>', but a value of 'tensor<f32>'
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<2xf32>, value = dense<1.0> : tensor<f32>} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.global_tensor' op is not mutable, so it needs a static shape
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<*xf32>} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.global_tensor' op requires attribute 'type'
  "tf_saved_model.global_tensor"() {sym_name = "v"} : () -> ()
  func.func @f(%h: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: argument #0 is bound to @v, but there is no such global tensor or asset
  func.func @f(%h: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>} : () -> ()
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: argument #0 is bound to @v, so its type must be 'tensor<!tf_type.resource<tensor<f32>>>', not 'tensor<f32>'
  func.func @f(%x: tensor<f32> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>} : () -> ()
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: argument #1 is bound to @v, as an earlier one is
  func.func @f(%a: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %b: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>} : () -> ()
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: argument #1 has an index path, so it must come before the bound inputs
  func.func @f(%a: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %x: tensor<f32> {tf_saved_model.index_path = [0]}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: argument #0 of an exported function needs
  func.func @f(%x: tensor<f32>) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: argument #0 has only 'tf.resource_name'
  func.func @f(%h: tensor<!tf_type.resource<tensor<f32>>> {tf.resource_name = "v"}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: @f has no exported name, so it must be private
  func.func @f() { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: @f is exported, so it must be public
  func.func private @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: @f is not exported, so it cannot have index paths or bound inputs
  func.func private @f(tensor<f32> {tf_saved_model.index_path = [0]})
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: the name "f" is exported twice
  func.func @g() attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
  func.func private @g() {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.LegacyCall' op refers to @f, which is exported
    "tf.LegacyCall"() {f = @f} : () -> ()
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.session_initializer' op names @gone, but there is no such function
  "tf_saved_model.session_initializer"() {initializers = [@gone]} : () -> ()
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: a module can have only one session initializer
  "tf_saved_model.session_initializer"() {initializers = []} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_saved_model.session_initializer' op names @f, but an initializer needs exactly one exported name
  "tf_saved_model.session_initializer"() {initializers = [@f]} : () -> ()
  func.func @f() attributes {tf_saved_model.exported_names = ["a", "b"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@f, @g]} : () -> ()
  func.func @f() attributes {tf_saved_model.exported_names = ["f"], tf_saved_model.initializer_type = "init_op"} { return }
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: another initializer already has the type "init_op"
  func.func @g() attributes {tf_saved_model.exported_names = ["g"], tf_saved_model.initializer_type = "init_op"} { return }
}
