// RUN: tftidy-roundtrip %s > %t
// RUN: FileCheck %s < %t
// RUN: tftidy-roundtrip %t | diff %t -
// RUN: tftidy-roundtrip --generic %s | tftidy-roundtrip | diff %t -
// RUN: tftidy-roundtrip --bytecode %s | tftidy-roundtrip | diff %t -

// CHECK: @plain(!tf_type.string, !tf_type.qint8, !tf_type.quint16, !tf_type.control, !tf_type.tensor)
func.func private @plain(!tf_type.string, !tf_type.qint8, !tf_type.quint16, !tf_type.control, !tf_type.tensor)

// CHECK: @refs(tensor<7x!tf_type.f32ref>, !tf_type.halfref, !tf_type.uint4ref, !tf_type.float8e5m2ref, !tf_type.resourceref)
func.func private @refs(tensor<7x!tf_type.f32ref>, !tf_type.halfref, !tf_type.uint4ref, !tf_type.float8e5m2ref, !tf_type.resourceref)

// CHECK: @handles(!tf_type.resource, !tf_type.variant<tensor<5xf32>, tensor<!tf_type.resource<tensor<*xi64>>>>)
func.func private @handles(!tf_type.resource, !tf_type.variant<tensor<5xf32>, tensor<!tf_type.resource<tensor<*xi64>>>>)

// CHECK: @slip(!tf_type.resource<tensor<i8>>)
func.func private @slip(!tf_type.resource_handle<tensor<i8>>)

// CHECK: @shapes() attributes {all = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x5>, #tf_type.shape<?x3x?>]}
func.func private @shapes() attributes {all = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x5>, #tf_type.shape<?x3x-1>]}

// CHECK: @functions() attributes {a = #tf_type.func<@g, {T = #tf_type.placeholder<"U\22">}>, b = #tf_type.func<"", {}>}
func.func private @functions() attributes {a = #tf_type.func<@g, {T = #tf_type.placeholder<"U\22">}>, b = #tf_type.func<"", {}>}

// CHECK: a = #tf_type.version<producer = 9, min_consumer = 1>
// CHECK-SAME: b = #tf_type.version<producer = 9, min_consumer = 1, bad_consumers = [4, 6]>
// CHECK-SAME: c = #tf_type.full_type<product<tensor<var "T">, 77777, literal 3 : i64>>
// CHECK-SAME: d = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>
// CHECK-SAME: e = #tf_type<tensor_proto : "0x74FF"> : tensor<2x!tf_type.qint8>
func.func private @others() attributes {
  a = #tf_type.version<producer = 9, min_consumer = 1>,
  b = #tf_type.version<producer = 9, min_consumer = 1, bad_consumers = [4, 6]>,
  c = #tf_type.full_type<product<tensor<var "T">, 77777, literal 3>>,
  d = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>,
  e = #tf_type<tensor_proto : "0x74ff"> : tensor<2x!tf_type.qint8>
}
