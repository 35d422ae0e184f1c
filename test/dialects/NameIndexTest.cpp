#include "support/NameIndex.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

TEST(NameIndex, FindsTheFirstOfEachNameAndListsTheOthers) {
  NameIndex index({"a", "", "b", "a", "", "a"});
  EXPECT_EQ(index.find("a"), 0U);
  EXPECT_EQ(index.find(""), 1U);
  EXPECT_EQ(index.find("b"), 2U);
  EXPECT_EQ(index.find("ab"), std::nullopt);
  EXPECT_THAT(index.repeats(), testing::ElementsAre(3, 4, 5));
}

TEST(NameIndex, WorksAfterItIsMoved) {
  std::vector<std::string> names(1000);
  for (auto [place, name] : llvm::enumerate(names))
    name = "node_" + std::to_string(place);
  NameIndex index;
  EXPECT_EQ(index.find("node_0"), std::nullopt);
  index = NameIndex({names.begin(), names.end()});
  for (auto [place, name] : llvm::enumerate(names))
    EXPECT_EQ(index.find(name), place);
}

} // namespace
} // namespace tftidy
