// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_device.replicate' needs an attribute 'n' of 2 or more
  tf_device.replicate {} {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_device.replicate' has 2 replicas, but the list for %a has length 1
  tf_device.replicate([%x] as %a: tensor<f32>) {n = 2 : i32} {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_device.replicate' has too many results
  tf_device.replicate {n = 300000 : i32} { tf_device.return %x : tensor<f32> }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.replicate' op needs a list of 2 device names for "CORE" in 'devices'
  tf_device.replicate {devices = {CORE = ["a", 1]}, n = 2 : i32} {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.replicate' op cannot share 1 replicated inputs among 2 replicas
  "tf_device.replicate"(%x) ({
  ^bb0(%a: tensor<f32>):
    tf_device.return
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 1, 0>} : (tensor<f32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.replicate' op needs a region argument for each of its 2 inputs, but has 1
  "tf_device.replicate"(%x, %x) ({
  ^bb0(%a: tensor<f32>):
    tf_device.return
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 0, 2>} : (tensor<f32>, tensor<f32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.replicate' op has 'tensor<i32>' for a replica of argument #0, which is 'tensor<f32>'
  "tf_device.replicate"(%x, %k) ({
  ^bb0(%a: tensor<f32>):
    tf_device.return
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 2, 0>} : (tensor<f32>, tensor<i32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.replicate' op needs 2 results for each of its 1 returned values, but has 1
  %0 = "tf_device.replicate"() ({
  ^bb0():
    tf_device.return %x : tensor<f32>
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>} : () -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.replicate' op has 'tensor<i32>' for a replica of returned value #0
  %0:2 = "tf_device.replicate"() ({
  ^bb0():
    tf_device.return %x : tensor<f32>
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>} : () -> (tensor<f32>, tensor<i32>)
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.parallel_execute' op needs at least one region
  "tf_device.parallel_execute"() : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.parallel_execute' op needs as many results as returned values, but has 0 and 1
  "tf_device.parallel_execute"() ({ tf_device.return %x : tensor<f32> }) : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.launch' op requires attribute 'device'
  "tf_device.launch"() ({ tf_device.return }) : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_device.cluster_func' op names @gone in 'func', but there is no such function
  "tf_device.cluster_func"() {func = @gone} : () -> ()
  return
}
