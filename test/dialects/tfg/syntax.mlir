// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --generic %s | FileCheck %s --check-prefix=GENERIC

// CHECK: tfg.graph #tf_type.version<producer = 1987, min_consumer = 0> {
tfg.graph #tf_type.version<producer = 1987, min_consumer = 0> {
  // CHECK-NEXT: %0:2 = Neg(%1#0) [%1#1] device("/device:CPU:0") assigned_device("a") name("y\22") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  %y, %cy = Neg(%x) [%cx] device("/device:CPU:0") assigned_device("a") name("y\"") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  // CHECK-NEXT: %1:2 = Placeholder name("x") : () -> (tensor<f32>)
  %x, %cx = Placeholder name("x") : () -> (tensor<f32>)
  // CHECK-NEXT: %2 = Print(%0#0) : tensor<f32>
  %cp = Print(%y) : tensor<f32>
  // CHECK-NEXT: "tfg.Addons>Gelu"() : () -> !tf_type.control
  %cg = "tfg.Addons>Gelu"() : () -> !tf_type.control
}

// CHECK: tfg.func private @flow(%in0: tensor<i1> {tfg.name = "p"}, %in1: tensor<i32>) -> (tensor<i32> {tfg.name = "out"}) attributes {is_stateful} {
tfg.func private @flow(%p: tensor<i1> {tfg.name = "p"}, %n: tensor<i32>) -> (tensor<i32> {tfg.name = "out"}) attributes {is_stateful} {
  // CHECK: %0:2 = StatelessIfRegion %in0 [%in1.ctl] then {
  // CHECK: } else {
  // CHECK-NEXT: yield(%in1) [%in0.ctl] : tensor<i32>
  // CHECK-NEXT: } {then_region_attrs = #tfg.region_attrs<{sym_name = "t"} [] [{}]>} : (tensor<i1>) -> tensor<i32>
  %a, %ca = StatelessIfRegion %p [%n.ctl] then {
    yield(%n) : tensor<i32>
  } else {
    yield(%n) [%p.ctl] : tensor<i32>
  } {then_region_attrs = #tfg.region_attrs<{sym_name = "t"} [] [{}]>} : (tensor<i1>) -> tensor<i32>
  // CHECK: %1 = CaseRegion %0#0 {
  %cb = CaseRegion %a { yield }, { yield } : (tensor<i32>) -> ()
  // CHECK: %2:2 = WhileRegion(%0#0) {
  // CHECK: condition %in0 : tensor<i1> (%{{.*}}) : tensor<i32>
  %w, %cw = WhileRegion(%a) {
  ^bb0(%i: tensor<i32>, %ci: !tf_type.control):
    condition %p : tensor<i1> (%i) : tensor<i32>
  } do {
  ^bb0(%i: tensor<i32>, %ci: !tf_type.control):
    yield(%i) : tensor<i32>
  } {parallel_iterations = 4 : i64} : (tensor<i32>) -> tensor<i32>
  // CHECK: %3 = ForRegion from %0#0 to %2#0 by %in1 {
  %cf = ForRegion from %a to %w by %n {
  ^bb0(%i: tensor<i32>, %ci: !tf_type.control):
    yield
  } : (tensor<i32>, tensor<i32>, tensor<i32>)
  // CHECK: return(%2#0) [%3 {tfg.name = "looped"}, %1] : tensor<i32>
  return(%w) [%cf {tfg.name = "looped"}, %cb] : tensor<i32>
}

// GENERIC: {name = "y", number = 0 : i32}
// GENERIC: {arg_attrs = [{}, {}], {{.*}} res_attrs = [{}], sym_name = "flip"}
// CHECK: tfg.func generic @flip(%in0: !tf_type.tensor) -> (!tf_type.tensor) {
tfg.func generic @flip(%v: !tf_type.tensor) -> (!tf_type.tensor) {
  %all, %c = Neg(%v) name("neg") : (!tf_type.tensor) -> (!tf_type.tensor)
  // CHECK: = get_result(%0#0) "y" : 0
  %y = get_result(%all) "y" : 0
  return(%y) : !tf_type.tensor
}
