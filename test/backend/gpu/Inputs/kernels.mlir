// Large enough for each kind of kernel, in sizes that are not multiples of any block. `verify` makes
// up the arguments. scripts/bundle-gpu packs this file too.

func.func @unrolled(%x: tensor<521x1009xf32>, %row: tensor<1009xf32>) -> tensor<521x1009xf32> {
  %0 = "tf.AddV2"(%x, %row) : (tensor<521x1009xf32>, tensor<1009xf32>) -> tensor<521x1009xf32>
  return %0 : tensor<521x1009xf32>
}

func.func @sums(%x: tensor<521x1009xf32>) -> (tensor<1009xf32>, tensor<521xf32>, tensor<f32>) {
  %down = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %across = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %both = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Mean"(%x, %down) : (tensor<521x1009xf32>, tensor<i32>) -> tensor<1009xf32>
  %1 = "tf.Max"(%x, %across) : (tensor<521x1009xf32>, tensor<i32>) -> tensor<521xf32>
  %2 = "tf.Mean"(%x, %both) : (tensor<521x1009xf32>, tensor<2xi32>) -> tensor<f32>
  return %0, %1, %2 : tensor<1009xf32>, tensor<521xf32>, tensor<f32>
}

func.func @products(%a: tensor<70x35xf32>, %b: tensor<67x35xf32>, %c: tensor<2x19x9xf64>)
    -> (tensor<70x67xf32>, tensor<2x9x9xf64>) {
  %0 = "tf.MatMul"(%a, %b) {transpose_b = true}
      : (tensor<70x35xf32>, tensor<67x35xf32>) -> tensor<70x67xf32>
  %1 = "tf.BatchMatMulV2"(%c, %c) {adj_x = true}
      : (tensor<2x19x9xf64>, tensor<2x19x9xf64>) -> tensor<2x9x9xf64>
  return %0, %1 : tensor<70x67xf32>, tensor<2x9x9xf64>
}

func.func @convolution(%x: tensor<2x10x9x8xf32>, %w: tensor<3x3x8x12xf32>)
    -> (tensor<2x5x5x12xf32>, tensor<2x10x9x8xf32>, tensor<3x3x8x12xf32>) {
  %xs = "tf.Shape"(%x) : (tensor<2x10x9x8xf32>) -> tensor<4xi32>
  %ws = "tf.Shape"(%w) : (tensor<3x3x8x12xf32>) -> tensor<4xi32>
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 2, 2, 1]}
      : (tensor<2x10x9x8xf32>, tensor<3x3x8x12xf32>) -> tensor<2x5x5x12xf32>
  %dx = "tf.Conv2DBackpropInput"(%xs, %w, %y) {padding = "SAME", strides = [1, 2, 2, 1]}
      : (tensor<4xi32>, tensor<3x3x8x12xf32>, tensor<2x5x5x12xf32>) -> tensor<2x10x9x8xf32>
  %dw = "tf.Conv2DBackpropFilter"(%x, %ws, %y) {padding = "SAME", strides = [1, 2, 2, 1]}
      : (tensor<2x10x9x8xf32>, tensor<4xi32>, tensor<2x5x5x12xf32>) -> tensor<3x3x8x12xf32>
  return %y, %dx, %dw : tensor<2x5x5x12xf32>, tensor<2x10x9x8xf32>, tensor<3x3x8x12xf32>
}

func.func @scatter(%rows: tensor<1000x3xf32>, %ids: tensor<1000xi32>) -> tensor<50x3xf32> {
  %count = "tf.Const"() {value = dense<50> : tensor<i32>} : () -> tensor<i32>
  %few = "tf.FloorMod"(%ids, %count) : (tensor<1000xi32>, tensor<i32>) -> tensor<1000xi32>
  %0 = "tf.UnsortedSegmentSum"(%rows, %few, %count)
      : (tensor<1000x3xf32>, tensor<1000xi32>, tensor<i32>) -> tensor<50x3xf32>
  return %0 : tensor<50x3xf32>
}
