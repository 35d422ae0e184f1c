#include "tensor/PartialShape.h"

#include "dialects/Context.h"
#include "tensor/DeclaredShape.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

constexpr std::int64_t dynamic = mlir::ShapedType::kDynamic;

TEST(PartialShape, BothSpellingsOfAnUnknownSizeAgree) {
  EXPECT_EQ(toString(Dimensions{-1, dynamic, 0}), "[?, ?, 0]");
  EXPECT_TRUE(areCompatible(Dimensions{-1, 3}, Dimensions{2, dynamic}));
  EXPECT_TRUE(areCompatible(std::nullopt, Dimensions{2}));
  EXPECT_FALSE(areCompatible(Dimensions{-1, 3}, Dimensions{2, 4}));
  EXPECT_FALSE(areCompatible(Dimensions{-1}, Dimensions{-1, -1}));
  EXPECT_EQ(toString(mergeShapes(Dimensions{-1, 3, -1}, Dimensions{0, dynamic, -1})), "[0, 3, ?]");
  EXPECT_EQ(toString(mergeShapes(std::nullopt, Dimensions{2})), "[2]");
}

TEST(PartialShape, Broadcasts) {
  EXPECT_EQ(toString(broadcastDimensions({4, 1, -1, -1}, {0, 1, 5})), "[4, 0, ?, 5]");
  EXPECT_EQ(toString(broadcastDimensions({-1}, {2, 1})), "[2, ?]");
  EXPECT_FALSE(broadcastDimensions({2}, {1, 3}));
}

TEST(PartialShape, CountsOnlyWhatATensorCanHave) {
  EXPECT_EQ(numElements(Dimensions{2, 3}), 6);
  EXPECT_EQ(numElements(Dimensions(highestRank, 1)), 1);
  EXPECT_FALSE(numElements(Dimensions(highestRank + 1, 1)));
  EXPECT_FALSE(numElements(Dimensions{2, -1}));
  EXPECT_FALSE(numElements(Dimensions{0, INT64_MAX, 2}));
}

TEST(DeclaredShape, AnEmptyShapeIsUnknownOnlyInTheOldOps) {
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  context->loadDialect<tf_type::TfTypeDialect>();
  auto declared = [&](llvm::StringRef op, int producer) {
    return toString(declaredShape(op, tf_type::ShapeAttr::get(context.get(), {}),
                                  tf_type::VersionAttr::get(context.get(), producer, 0, {})));
  };
  EXPECT_EQ(declared("Placeholder", 21), "unknown");
  EXPECT_EQ(declared("Placeholder", 22), "[]");
  EXPECT_EQ(declared("PlaceholderV2", 21), "[]");
  EXPECT_EQ(declared("Variable", 27), "unknown");
  EXPECT_EQ(declared("VariableV2", 21), "[]");
}

} // namespace
} // namespace tftidy
