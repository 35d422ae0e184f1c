"tf.Const"() {value = dense<[1, 2, 3, 4]> : tensor<4xi16777215>} : () -> ()
