// RUN: tftidy-roundtrip --split-input-file %s > %t
// RUN: FileCheck %s --implicit-check-not='tf-tidy input' < %t
// RUN: tftidy-roundtrip --split-input-file %t | diff %t -

// CHECK: "tf.NoOp"() : () -> () loc("init")
"tf.NoOp"() : () -> () loc(#later)
// CHECK: "tf.NoOp"() : () -> () loc(unknown)
"tf.NoOp"() : () -> ()
#later = loc("init")

// -----

// With no names, no location is printed.
// CHECK: "tf.Plain"() : () -> (){{$}}
"tf.Plain"() : () -> ()

// -----

// CHECK: "tf.Const"() {value = dense_resource<weights> : tensor<1xi32>} : () -> () loc([[W:#loc[0-9]*]])
// CHECK: [[W]] = loc("w")
// CHECK: weights: "0x0400000007000000"
"tf.Const"() {value = dense_resource<weights> : tensor<1xi32>} : () -> () loc("w")

{-# dialect_resources: { builtin: { weights: "0x0400000007000000" } } #-}
