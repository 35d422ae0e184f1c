// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf.NoOp' op cannot stand directly in a graph
    "tf.NoOp"() : () -> ()
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.graph' op cannot stand directly in a graph
    tf_executor.graph {}
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_executor.graph' must end in 'tf_executor.fetch'
  tf_executor.graph {
    tf_executor.yield
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  %0 = "tf_executor.graph"() ({
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.fetch' op has data operands and graph results that disagree at #0
    tf_executor.fetch %k : tensor<i32>
  }) : () -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = tf_executor.island {}
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.fetch' op has data at #1 of its operands, after a control value
    tf_executor.fetch %c, %x : !tf_executor.control, tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.island' op expects parent op 'tf_executor.graph'
  %c = tf_executor.island {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = tf_executor.island {
      // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'func.return' op ends a region of 'tf_executor.island', which must end in 'tf_executor.yield'
      func.return
    }
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = tf_executor.island {}
    %d:2 = tf_executor.island {
      // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.yield' op cannot yield a control value
      tf_executor.yield %c : !tf_executor.control
    }
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = "tf_executor.island"() ({
      // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.yield' op needs as many operands as data results of the island, but has 1 and 0
      tf_executor.yield %x : tensor<f32>
    }) : () -> !tf_executor.control
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_executor.Switch' has too few data operands: it needs 2
    %s:3 = tf_executor.Switch %x : tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.Switch' op cannot forward 'tensor<f32>' as 'tensor<i32>'
    %s:3 = tf_executor.Switch %x, %p : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_executor._SwitchN' needs from 1 to 10000 outputs
    %s:20001 = tf_executor._SwitchN %x, %k of 20000 : tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor._SwitchN' op has 1 data results, but 'num_outs' is 4
    %s:2 = "tf_executor._SwitchN"(%x, %k) {num_outs = 4} : (tensor<f32>, tensor<i32>) -> (tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.Merge' op cannot forward 'tensor<f32>' as 'tensor<!tf_type.f32ref>': a value cannot become a ref
    %m:3 = tf_executor.Merge %x : (tensor<f32>) -> (tensor<!tf_type.f32ref>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.Merge' op needs at least one data operand
    %m:3 = tf_executor.Merge : () -> (tensor<f32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: custom op 'tf_executor.Exit' takes one type, not a list
    %e:2 = tf_executor.Exit %x : tensor<f32>, tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.Enter' op cannot forward 'tensor<f32>' as 'tensor<i32>'
    %e:2 = tf_executor.Enter %x frame "f" : (tensor<f32>) -> (tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.NextIteration.Source' op needs its token to have one use
    %n:3 = tf_executor.NextIteration.Source : tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %k: tensor<i32>, %p: tensor<i1>) {
  tf_executor.graph {
    %n:3 = tf_executor.NextIteration.Source : tensor<f32>
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.NextIteration.Sink' op takes 'tensor<i32>', but its source gives 'tensor<f32>'
    tf_executor.NextIteration.Sink [%n#1] %k : tensor<i32>
  }
  return
}

// -----

func.func @f(%t: !tf_executor.token, %x: tensor<f32>) {
  tf_executor.graph {
    // CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: invalid: 'tf_executor.NextIteration.Sink' op needs a token that comes straight from
    tf_executor.NextIteration.Sink [%t] %x : tensor<f32>
  }
  return
}
