#include "formats/protobuf/TextOutline.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::ElementsAre;

std::vector<std::string> spans(llvm::StringRef text, llvm::ArrayRef<llvm::StringRef> path) {
  TextField outline = llvm::cantFail(outlineText(text));
  std::vector<std::string> found;
  for (const TextField *field : outline.select(path))
    found.push_back(text.slice(field->begin, field->end).str());
  return found;
}

TEST(TextOutline, FindsEverySpellingOfAMessage) {
  EXPECT_THAT(spans("node {}, node: <>; node: [{a: 1}, <b: [2]>] node: [] node # {\n{}", {"node"}),
              ElementsAre("node {}", "node: <>", "{a: 1}", "<b: [2]>", "node # {\n{}"));
}

TEST(TextOutline, IgnoresBracketsInStringsAndComments) {
  EXPECT_THAT(spans("# it's node {\nnode { a: \"}\\\"#\" b: '>\\\\' } node {}", {"node"}),
              ElementsAre("node { a: \"}\\\"#\" b: '>\\\\' }", "node {}"));
}

TEST(TextOutline, IgnoresExtensionsAndUnknownMessages) {
  EXPECT_THAT(spans("[my.node] { a: 1 } other { node { b: 1 } } node {}", {"node"}),
              ElementsAre("node {}"));
}

TEST(TextOutline, CountsAcrossMessagesThatAreMerged) {
  EXPECT_THAT(
      spans("library { function { a: 1 } } library { function { b: 2 } }", {"library", "function"}),
      ElementsAre("function { a: 1 }", "function { b: 2 }"));
}

TEST(TextOutline, PointsAtANodesOwnName) {
  TextField outline = llvm::cantFail(outlineText("graph_def {\r\n"
                                                 "  node {\r\n"
                                                 "    name: 'a'\r\n"
                                                 "    attr { key: 'f' func { name: 'g' } }\r\n"
                                                 "  }\r\n"
                                                 "  node { op: 'NoOp' }\r\n"
                                                 "}"));
  std::vector<const TextField *> nodes = outline.select({"graph_def", "node"});
  ASSERT_EQ(nodes.size(), 2U);
  EXPECT_EQ(nodes[0]->start, (TextPosition{2, 3}));
  EXPECT_EQ(nodes[0]->label, (TextPosition{3, 5}));
  EXPECT_TRUE(nodes[0]->children.empty());
  EXPECT_EQ(nodes[1]->label, (TextPosition{6, 3}));
}

} // namespace
} // namespace tftidy
