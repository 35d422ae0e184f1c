// RUN: tf-tidy convert %s -o - --to graphdef --text | tr -s ' \n' ' ' | FileCheck %s

// CHECK: node { name: "y" op: "twice" input: "x" input: "^x" device: "/cpu:0" }
// CHECK: node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
// CHECK: signature { name: "twice" input_arg { name: "a" type: DT_FLOAT } output_arg { name: "b" type: DT_FLOAT } }
// CHECK: ret { key: "b" value: "sum:z:0" }
// CHECK: versions { producer: 42 }
tfg.graph #tf_type.version<producer = 42, min_consumer = 0> {
  %y, %cy = twice(%x) [%cx] device("/cpu:0") name("y") : (tensor<f32>) -> (tensor<f32>)
  %x, %cx = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
}
tfg.func @twice(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32> {tfg.name = "b"}) {
  %sum, %c = AddV2(%a, %a) name("sum") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
  return(%sum) : tensor<f32>
}
