// RUN: not tftidy-roundtrip --split-input-file %s 2>&1 >/dev/null | FileCheck %s

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: TensorFlow has no type 'float32'
module attributes {t.a = !tf_type.float32} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: TensorFlow has no type 'f16ref'
module attributes {t.a = !tf_type.f16ref} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: expected non-function type
module attributes {t.a = !tf_type.variant<>} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: a subtype must be a tensor of a TensorFlow dtype, not 'f32'
module attributes {t.a = !tf_type.resource<f32>} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: a subtype must be a tensor of a TensorFlow dtype, not 'tensor<index>'
module attributes {t.a = !tf_type.resource<tensor<index>>} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: expected 'x' in dimension list
module attributes {t.a = #tf_type.shape<2, 3>} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: a function is named by a symbol or by ""
module attributes {t.a = #tf_type.func<"g", {}>} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: a tensor_proto is "0x" and hex digits
module attributes {t.a = #tf_type<tensor_proto : "0xZZ"> : tensor<f32>} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: a tensor_proto is "0x" and hex digits, followed by a tensor type
module attributes {t.a = #tf_type<tensor_proto : "0x00">} {}

// -----

// CHECK: {{^}}[[@LINE+1]]:{{[0-9]+}}: unreadable: TensorFlow has no full type 'sum'
module attributes {t.a = #tf_type.full_type<sum<any>>} {}
