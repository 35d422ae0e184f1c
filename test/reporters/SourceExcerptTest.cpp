#include "reporters/SourceExcerpt.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

TEST(SourceExcerpt, KeepsTheCaretUnderItsCharacter) {
  llvm::StringRef line = "\t重é\x1B x";
  SourceExcerpt excerpt = excerptAround(line, line.size());
  EXPECT_EQ(excerpt.text, "    重é\\x1B x");
  EXPECT_EQ(excerpt.caretIndent, 4U + 2 + 1 + 4 + 1);
}

TEST(SourceExcerpt, ShowsAWindowOfALongLine) {
  SourceExcerpt excerpt = excerptAround(std::string(500, 'a') + "X" + std::string(500, 'b'), 501);
  EXPECT_EQ(excerpt.text, "..." + std::string(40, 'a') + "X" + std::string(79, 'b') + "...");
  EXPECT_EQ(excerpt.caretIndent, 43U);
}

TEST(SourceExcerpt, CutsBetweenCharacters) {
  std::string line;
  for (int i = 0; i < 200; ++i)
    line += "重";
  EXPECT_FALSE(llvm::StringRef(excerptAround(line, 301).text).contains("\\x"));
}

TEST(SourceExcerpt, TakesAColumnOutsideTheLine) {
  EXPECT_EQ(excerptAround("ab", 0).caretIndent, 0U);
  EXPECT_EQ(excerptAround("ab", 99).caretIndent, 2U);
}

} // namespace
} // namespace tftidy
