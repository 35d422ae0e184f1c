#include "support/PathPatterns.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace tftidy {
namespace {

bool covers(llvm::StringRef lines, const std::string &path) {
  PathPatterns patterns("/top");
  for (llvm::StringRef line : llvm::split(lines, '\n'))
    patterns.add(line);
  return patterns.covers("/top/" + path);
}

TEST(PathPatterns, AreAnchoredOnlyByASlash) {
  EXPECT_TRUE(covers("*.pb", "a/b/m.pb"));
  EXPECT_TRUE(covers("b", "a/b/m.pb"));
  EXPECT_TRUE(covers("./a/b", "a/b/m.pb"));
  EXPECT_FALSE(covers("/b", "a/b/m.pb"));
  EXPECT_FALSE(covers("a/*.pb", "a/b/m.pb"));
  EXPECT_FALSE(covers("top", "m.pb"));
}

TEST(PathPatterns, LetTwoStarsStandForAnyFolders) {
  EXPECT_TRUE(covers("a/**/m.pb", "a/m.pb"));
  EXPECT_TRUE(covers("a/**/b/m.pb", "a/b/c/b/m.pb"));
  EXPECT_TRUE(covers("a/**", "a/b/m.pb"));
  EXPECT_FALSE(covers("m.pb/**", "m.pb"));
}

TEST(PathPatterns, KnowFoldersNegationsAndComments) {
  EXPECT_FALSE(covers("m.pb/", "m.pb"));
  EXPECT_FALSE(covers("*.pb\n!m.pb", "m.pb"));
  EXPECT_FALSE(covers("#m.pb\n\n", "#m.pb"));
  EXPECT_TRUE(covers("\\#[k-m].p?  ", "#m.pb"));
}

TEST(PathPatterns, HaveAnchorsUnlessOneStartsWithAWildcard) {
  PathPatterns patterns("/top");
  for (llvm::StringRef line : {"m.pb", "/a/b", "c/*/d", "**/e/f", "!*.pb"})
    patterns.add(line);
  EXPECT_EQ(patterns.anchors(), (std::vector<std::string>{"**/m.pb", "a/b", "c", "**/e"}));
  patterns.add("*.meta");
  EXPECT_EQ(patterns.anchors(), std::nullopt);
}

TEST(PathPatterns, RelativePathsGoUpWhereTheyMust) {
  EXPECT_EQ(relativePath("/top/a/m.pb", "/top"), "a/m.pb");
  EXPECT_EQ(relativePath("/top/m.pb", "/"), "top/m.pb");
  EXPECT_EQ(relativePath("/top/ab/m.pb", "/top/a"), "../ab/m.pb");
}

} // namespace
} // namespace tftidy
