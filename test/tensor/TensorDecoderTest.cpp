#include "tensor/TensorDecoder.h"

#include "formats/proto/tensor.pb.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::ElementsAre;

TEST(TensorDecoder, RepeatsTheLastElementOfAShortList) {
  tensorflow::TensorProto proto;
  proto.set_dtype(tensorflow::DT_COMPLEX64);
  for (float part : {1.F, 2.F, 3.F, 4.F})
    proto.add_scomplex_val(part);
  std::array<float, 6> parts{};
  EXPECT_EQ(
      llvm::toString(decodeNumbers(proto, {reinterpret_cast<char *>(parts.data()), sizeof parts})),
      "");
  EXPECT_THAT(parts, ElementsAre(1, 2, 3, 4, 3, 4));
  EXPECT_EQ(listedElementCount(proto), 2);
  proto.add_scomplex_val(5);
  EXPECT_FALSE(listedElementCount(proto));
}

TEST(TensorDecoder, RefusesContentOfTheWrongSize) {
  tensorflow::TensorProto proto;
  proto.set_dtype(tensorflow::DT_INT8);
  proto.set_tensor_content("abc");
  std::vector<char> bytes(4);
  EXPECT_EQ(llvm::toString(decodeNumbers(proto, bytes)),
            "its tensor has 3 bytes, and its shape needs 4");
}

TEST(TensorDecoder, UnpacksStrings) {
  tensorflow::TensorProto proto;
  proto.set_dtype(tensorflow::DT_STRING);
  proto.set_tensor_content("\2\1xyz");
  std::vector<std::string> strings(2);
  EXPECT_EQ(llvm::toString(decodeStrings(proto, strings)), "");
  EXPECT_THAT(strings, ElementsAre("xy", "z"));
  proto.set_tensor_content("\2\2xyz");
  EXPECT_EQ(llvm::toString(decodeStrings(proto, strings)), "its strings are cut short");
}

} // namespace
} // namespace tftidy
