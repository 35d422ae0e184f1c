// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tfl.add' needs two operands
  %0 = tfl.add %x : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfl.if' op needs as many results as values yielded by region #1, but has 1 and 0
  %0 = "tfl.if"(%p) ({ "tfl.yield"(%x) : (tensor<f32>) -> () }, {}) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfl.while' op needs as many operands as results, but has 1 and 0
  "tfl.while"(%x) ({ "tfl.yield"() : () -> () }, { "tfl.yield"() : () -> () }) : (tensor<f32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tfl.control_node' op needs as many data results as values yielded by region #0, but has 1 and 0
  %0:2 = "tfl.control_node"() ({ "tfl.yield"() : () -> () }) : () -> (tensor<f32>, !tfl.control)
  return
}
