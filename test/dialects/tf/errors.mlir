// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.LegacyCall' op names @gone in 'f', but there is no such function
  "tf.LegacyCall"() {f = @gone} : () -> ()
  return
}

// -----

func.func private @g(tensor<f32>) -> tensor<f32>
func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.PartitionedCall' op needs as many operands as arguments of @g, but has 0 and 1
  "tf.PartitionedCall"() {f = @g} : () -> ()
  return
}

// -----

func.func private @g(tensor<f32>) -> tensor<f32>
func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.If' op needs a function's symbol in 'then_branch' and 'else_branch'
  %0 = "tf.If"(%p, %x) {then_branch = @g} : (tensor<i1>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @g(tensor<f32>) -> tensor<f32>
func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.If' op has results and results of @g that disagree at #0: 'tensor<i32>' and 'tensor<f32>'
  %0 = "tf.If"(%p, %x) {then_branch = @g, else_branch = @g} : (tensor<i1>, tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.If' op needs an operand that picks the branch
  "tf.If"() : () -> ()
  return
}

// -----

func.func private @g(tensor<f32>) -> tensor<f32>
func.func @f(%x: tensor<f32>, %k: tensor<2xi32>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.Case' op needs a scalar branch index, not 'tensor<2xi32>'
  %0 = "tf.Case"(%k, %x) {branches = [@g]} : (tensor<2xi32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @g(tensor<f32>) -> tensor<f32>
func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.While' op needs a condition with one result, but @f has 0
  %0 = "tf.While"(%x) {cond = @f, body = @g} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

!two = tensor<!tf_type.resource<tensor<2xf32>>>
!six = tensor<!tf_type.resource<tensor<6xf32>>>
func.func private @more(!two) -> tensor<i1>
func.func private @grow(!two) -> !six
func.func @f(%h: !two) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.While' op has results and body results that disagree at #0
  %0 = "tf.While"(%h) {cond = @more, body = @grow} : (!two) -> !two
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.Identity' op cannot turn 'tensor<f32>' into 'tensor<!tf_type.f32ref>'
  %0 = "tf.Identity"(%x) : (tensor<f32>) -> tensor<!tf_type.f32ref>
  return
}

// -----

func.func @f() {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.VarHandleOp' op needs one result, with one subtype
  %0 = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource>
  return
}

// -----

func.func @f(%h: tensor<3x!tf_type.resource>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.VariableShape' op needs the handle of one variable
  %0 = "tf.VariableShape"(%h) : (tensor<3x!tf_type.resource>) -> tensor<?xi32>
  return
}

// -----

func.func @f(%h: tensor<!tf_type.resource<tensor<6xf32>>>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.VariableShape' op cannot give the shape of 'tensor<6xf32>' as 'tensor<2xi32>'
  %0 = "tf.VariableShape"(%h) : (tensor<!tf_type.resource<tensor<6xf32>>>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%h: tensor<!tf_type.resource>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.TPUExecuteAndUpdateVariables' op needs integers from 0 in 'device_var_reads_indices'
  "tf.TPUExecuteAndUpdateVariables"(%h) {device_var_reads_indices = [-1], device_var_updates_indices = [-1]} : (tensor<!tf_type.resource>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.IfRegion' op needs as many results as values yielded by region #1, but has 0 and 1
  "tf.IfRegion"(%p) ({ "tf.Yield"() : () -> () }, { "tf.Yield"(%x) : (tensor<f32>) -> () }) : (tensor<i1>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.CaseRegion' op needs at least one branch
  "tf.CaseRegion"(%k) : (tensor<i32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.WhileRegion' op needs a condition that yields a 'tensor<i1>' first
  "tf.WhileRegion"() ({ "tf.Yield"(%k) : (tensor<i32>) -> () }, { "tf.Yield"() : () -> () }) : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: {{.*}}properties must be a dictionary
  "tf.CaseRegion"(%k) <42> : (tensor<i32>) -> ()
  return
}

// -----

func.func @f() {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.NoOp' op cannot end a function
  "tf.NoOp"() : () -> ()
}
