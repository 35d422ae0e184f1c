#include "exporters/protobuf/AttributeEncoder.h"

#include "dialects/Context.h"
#include "formats/proto/graph.pb.h"
#include "ops/OpTable.h"

#include "mlir/AsmParser/AsmParser.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

/// The AttrValue as text, or else the error.
std::string encode(llvm::StringRef text) {
  auto context = makeContext();
  tensorflow::AttrValue value;
  if (llvm::Error error = encodeAttribute(mlir::parseAttribute(text, context.get()), value))
    return llvm::toString(std::move(error));
  return value.ShortDebugString();
}

TEST(AttributeEncoder, EncodesScalarsAndLists) {
  EXPECT_EQ(encode("-3 : i32"), "i: -3");
  EXPECT_EQ(encode("255 : ui8"), "i: 255");
  EXPECT_EQ(encode("true"), "b: true");
  EXPECT_EQ(encode("0.5"), "f: 0.5");
  EXPECT_EQ(encode("[]"), "list { }");
  EXPECT_EQ(encode("array<i32: 1, 2>"), "list { i: 1 i: 2 }");
  EXPECT_EQ(encode(R"([f32, "tfdtype$DT_INT64"])"), "list { type: DT_FLOAT type: DT_INT64 }");
  EXPECT_EQ(encode(R"("tfshape$dim { size: -1 }")"), "shape { dim { size: -1 } }");
  EXPECT_EQ(encode("#tf_type.func<@f, {T = i1}>"),
            R"(func { name: "f" attr { key: "T" value { type: DT_BOOL } } })");
}

TEST(AttributeEncoder, WritesASplatWithOneElement) {
  EXPECT_EQ(encode("dense<-2> : tensor<1000000000xi8>"),
            "tensor { dtype: DT_INT8 tensor_shape { dim { size: 1000000000 } } int_val: -2 }");
  EXPECT_EQ(encode("dense<1.0> : tensor<f16>"),
            "tensor { dtype: DT_HALF tensor_shape { } half_val: 15360 }");
  EXPECT_EQ(encode("dense<(1.0, 2.0)> : tensor<complex<f32>>"),
            "tensor { dtype: DT_COMPLEX64 tensor_shape { } scomplex_val: 1 scomplex_val: 2 }");
}

TEST(AttributeEncoder, WritesOtherTensorsInFull) {
  EXPECT_THAT(encode("dense<[1, 2]> : tensor<2xi16>"),
              testing::HasSubstr(R"(tensor_content: "\001\000\002\000")"));
  EXPECT_THAT(encode("dense<[true, false]> : tensor<2xi1>"),
              testing::HasSubstr("bool_val: true bool_val: false"));
  EXPECT_THAT(encode(R"(dense<["a", "b"]> : tensor<2x!tf_type.string>)"),
              testing::HasSubstr(R"(string_val: "a" string_val: "b")"));
  EXPECT_EQ(encode(R"("tftensor$dtype: DT_QINT8 int_val: 3")"),
            "tensor { dtype: DT_QINT8 int_val: 3 }");
}

TEST(AttributeEncoder, SaysWhatItCannotHold) {
  EXPECT_EQ(encode("{a = 1}"), "an AttrValue cannot hold a builtin.dictionary attribute");
  EXPECT_EQ(encode("[[1]]"), "a list cannot hold a list, a placeholder or an empty value");
  EXPECT_EQ(encode("i7"), "TensorFlow has no dtype for i7");
}

TEST(AttributeEncoder, EncodesASignature) {
  auto context = makeContext();
  tensorflow::OpDef signature;
  encodeSignature(OpTable(context.get()).lookUp("ReadVariableOp"), signature);
  EXPECT_EQ(
      signature.ShortDebugString(),
      R"(name: "ReadVariableOp" input_arg { name: "resource" type: DT_RESOURCE } )"
      R"(output_arg { name: "value" type_attr: "dtype" } attr { name: "dtype" type: "type" } )"
      "is_stateful: true");
}

} // namespace
} // namespace tftidy
