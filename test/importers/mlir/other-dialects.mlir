// RUN: not tftidy-roundtrip --split-input-file %s > %t 2> %t.err
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=ERR --implicit-check-not=note: < %t.err

func.func private @inner()

func.func @main(%x: tensor<f32>, %p: i1) {
  // ERR: [[@LINE+2]]:8: note: the dialect 'acme' is not known, so its ops are not checked
  // CHECK: "acme.make"() {mode = #acme<fast 3>} : () -> !acme.box<2>
  %0 = "acme.make"() <{mode = #acme<fast 3>}> : () -> !acme.box<2>
  // A call inside an unknown op still finds its function.
  "acme.scope"() ({
    // CHECK: func.call @inner()
    func.call @inner() : () -> ()
    "acme.end"() : () -> ()
  }) : () -> ()
  // CHECK: scf.if
  scf.if %p {
    // CHECK: tensor.cast
    %1 = tensor.cast %x : tensor<f32> to tensor<*xf32>
  }
  return
}

// -----

// ERR: [[@LINE+1]]:{{[0-9]+}}: unreadable: {{.*}}acme.make{{.*}}; ops of other dialects are read in generic form
%0 = acme.make : f32
