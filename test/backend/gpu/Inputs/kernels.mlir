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

// A few integers would stay on the host, so the recorded cases do not reach these kernels.
func.func @bytes(%x: tensor<5x9xi8>, %y: tensor<5x9xi8>) -> (tensor<5x9xi8>, tensor<9xi8>) {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.OnesLike"(%y) : (tensor<5x9xi8>) -> tensor<5x9xi8>
  %odd = "tf.BitwiseOr"(%y, %one) : (tensor<5x9xi8>, tensor<5x9xi8>) -> tensor<5x9xi8>
  %high = "tf.LeftShift"(%x, %odd) : (tensor<5x9xi8>, tensor<5x9xi8>) -> tensor<5x9xi8>
  %0 = "tf.Invert"(%high) : (tensor<5x9xi8>) -> tensor<5x9xi8>
  %1 = "tf.FloorDiv"(%0, %odd) : (tensor<5x9xi8>, tensor<5x9xi8>) -> tensor<5x9xi8>
  %2 = "tf.Max"(%1, %axis) : (tensor<5x9xi8>, tensor<i32>) -> tensor<9xi8>
  return %1, %2 : tensor<5x9xi8>, tensor<9xi8>
}

func.func @longs(%x: tensor<5x9xi64>, %y: tensor<5x9xi64>) -> (tensor<5x9xi64>, tensor<9xi64>) {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.OnesLike"(%y) : (tensor<5x9xi64>) -> tensor<5x9xi64>
  %odd = "tf.BitwiseOr"(%y, %one) : (tensor<5x9xi64>, tensor<5x9xi64>) -> tensor<5x9xi64>
  %high = "tf.LeftShift"(%x, %odd) : (tensor<5x9xi64>, tensor<5x9xi64>) -> tensor<5x9xi64>
  %0 = "tf.Invert"(%high) : (tensor<5x9xi64>) -> tensor<5x9xi64>
  %1 = "tf.FloorDiv"(%0, %odd) : (tensor<5x9xi64>, tensor<5x9xi64>) -> tensor<5x9xi64>
  %2 = "tf.Max"(%1, %axis) : (tensor<5x9xi64>, tensor<i32>) -> tensor<9xi64>
  return %1, %2 : tensor<5x9xi64>, tensor<9xi64>
}

func.func @words(%x: tensor<5x9xui32>, %y: tensor<5x9xui32>) -> (tensor<5x9xui32>, tensor<9xui32>) {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.OnesLike"(%y) : (tensor<5x9xui32>) -> tensor<5x9xui32>
  %odd = "tf.BitwiseOr"(%y, %one) : (tensor<5x9xui32>, tensor<5x9xui32>) -> tensor<5x9xui32>
  %high = "tf.LeftShift"(%x, %odd) : (tensor<5x9xui32>, tensor<5x9xui32>) -> tensor<5x9xui32>
  %0 = "tf.Invert"(%high) : (tensor<5x9xui32>) -> tensor<5x9xui32>
  %1 = "tf.FloorDiv"(%0, %odd) : (tensor<5x9xui32>, tensor<5x9xui32>) -> tensor<5x9xui32>
  %2 = "tf.Max"(%1, %axis) : (tensor<5x9xui32>, tensor<i32>) -> tensor<9xui32>
  return %1, %2 : tensor<5x9xui32>, tensor<9xui32>
}

func.func @narrow(%a: tensor<9x9xi32>, %h: tensor<5x9xf16>, %b: tensor<5x9xbf16>, %p: tensor<5x9xi1>)
    -> (tensor<9x9xi32>, tensor<9xf16>, tensor<9xbf16>, tensor<9xi1>) {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.MatMul"(%a, %a) : (tensor<9x9xi32>, tensor<9x9xi32>) -> tensor<9x9xi32>
  %1 = "tf.Min"(%h, %axis) : (tensor<5x9xf16>, tensor<i32>) -> tensor<9xf16>
  %2 = "tf.Max"(%b, %axis) : (tensor<5x9xbf16>, tensor<i32>) -> tensor<9xbf16>
  %3 = "tf.All"(%p, %axis) : (tensor<5x9xi1>, tensor<i32>) -> tensor<9xi1>
  return %0, %1, %2, %3 : tensor<9x9xi32>, tensor<9xf16>, tensor<9xbf16>, tensor<9xi1>
}
