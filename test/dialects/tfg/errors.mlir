// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.func' op needs as many results as returned values, but has 1 and 0
tfg.func @f() -> (tensor<f32>) { return }

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tfg.func' needs a name for each argument
tfg.func @f(tensor<f32>) { return }

// -----

tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.Neg' op has data at #1 of its operands, after a control value
  %c = "tfg.Neg"(%x.ctl, %x) : (!tf_type.control, tensor<f32>) -> !tf_type.control
  return
}

// -----

tfg.func @g(%x: tensor<f32>) { return }
tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.StatelessCase' op has passed operands and arguments of @g that disagree at #0
  %c = StatelessCase(%k, %k) {branches = [#tf_type.func<@g, {}>]} : tensor<i32>, tensor<i32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.While' op needs a '#tf_type.func' for each of its functions
  %c = While
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.For' op has too few data operands
  %c = For(%k) : tensor<i32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.IfRegion' op needs as many data results as values yielded by region #1, but has 0 and 1
  %c = IfRegion %p then { yield } else { yield(%x) : tensor<f32> } : (tensor<i1>) -> ()
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  %c = WhileRegion {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.yield' op ends a region of 'tfg.WhileRegion', which must end in 'tfg.condition'
    yield
  } do { yield }
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfg.ForRegion' op needs region #0 to have data arguments, then as many controls
  %c = ForRegion from %k to %k by %k {
  ^bb0(%i: tensor<i32>):
    yield
  } : (tensor<i32>, tensor<i32>, tensor<i32>)
  return
}
