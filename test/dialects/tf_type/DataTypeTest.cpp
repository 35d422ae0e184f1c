#include "dialects/tf_type/DataType.h"

#include "dialects/Context.h"

#include <gmock/gmock.h>

namespace tftidy::tf_type {
namespace {

using testing::ElementsAre;

TEST(DataType, EveryNumberMapsToATypeAndBack) {
  auto context = makeContext();
  for (int number = 1; number <= 33; ++number) {
    mlir::Type value = typeOfDataType(context.get(), number);
    mlir::Type ref = typeOfDataType(context.get(), number + 100);
    EXPECT_EQ(dataTypeOf(value), number);
    EXPECT_EQ(dataTypeOf(ref), number + 100);
    EXPECT_EQ(dropRef(ref), value);
    EXPECT_EQ(typeOfKeyword(context.get(), keywordOf(ref)), ref);
  }
  for (int number : {-1, 0, 34, 100, 134, 201})
    EXPECT_FALSE(typeOfDataType(context.get(), number)) << number;
}

TEST(DataType, UsersSeePythonNames) {
  auto context = makeContext();
  mlir::Type ref = typeOfDataTypeName(context.get(), "DT_HALF_REF");
  auto tensor = mlir::RankedTensorType::get({2}, ref);
  EXPECT_EQ(userName(tensor), "float16_ref");
  EXPECT_EQ(userName(ResourceType::get(context.get(), {tensor})), "resource");
  EXPECT_EQ(userName(mlir::IndexType::get(context.get())), "index");
}

TEST(DataType, ReadsTypesAndShapesInStrings) {
  auto context = makeContext();
  auto text = [&](const char *value) { return mlir::StringAttr::get(context.get(), value); };
  EXPECT_TRUE(asTypeAttr(text("tfdtype$DT_INT64")).isSignlessInteger(64));
  EXPECT_FALSE(asTypeAttr(text("tftype$DT_INT64")));
  EXPECT_THAT(asShapeAttr(text("tfshape$dim { size: -1 } dim { } dim{size:5}")).getShape(),
              ElementsAre(mlir::ShapedType::kDynamic, 0, 5));
  EXPECT_TRUE(asShapeAttr(text("tfshape$")).hasRank());
  EXPECT_TRUE(asShapeAttr(text("tfshape$unknown_rank: false")).hasRank());
  EXPECT_FALSE(asShapeAttr(text("tfshape$unknown_rank: true")).hasRank());
  EXPECT_FALSE(asShapeAttr(text("tfshape$dim { size = 1 }")));
}

} // namespace
} // namespace tftidy::tf_type
