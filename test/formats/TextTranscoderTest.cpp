#include "formats/protobuf/TextTranscoder.h"

#include "formats/proto/graph.pb.h"
#include "formats/protobuf/TextProto.h"

#include <gmock/gmock.h>

#include <random>

namespace tftidy {
namespace {

constexpr llvm::StringLiteral printed = R"(# A comment { "
node {
  name: "a\303\251\n\"\'\\#"
  op: ""
  input: ""
  input: "b:1"
  attr { key: "zero" value { i: 0 } }
  attr { key: "empty" value: { list { } } }
  attr { key: "list" value { list { s: "x" i: -1 i: 9223372036854775807 f: 0.1 f: -0 f: 1e-45 f: -inf
                                    f: nan b: false b: true type: DT_FLOAT_REF shape { } } } }
  attr { key: "tensor" value { tensor { dtype: DT_INVALID tensor_shape { dim { size: 0 } dim { size: -1 } }
                                        double_val: 1.7976931348623157e+308 int_val: -2147483648 } } }
}
versions { producer: 27 }
)";

std::optional<std::string> transcoded(llvm::StringRef text) {
  return transcodeText(text, *tensorflow::GraphDef::descriptor());
}

std::optional<std::string> parsed(llvm::StringRef text) {
  tensorflow::GraphDef graph;
  if (!llvm::expectedToOptional(mergeTextProto(text, graph)))
    return std::nullopt;
  return graph.SerializeAsString();
}

TEST(TextTranscoder, GivesTheParsersBytes) {
  std::string nested = "node { attr { value { s: \"" + std::string(20000, 'x') + "\" } } }";
  for (llvm::StringRef text : {llvm::StringRef(printed), llvm::StringRef(nested)}) {
    ASSERT_TRUE(transcoded(text));
    EXPECT_EQ(transcoded(text), parsed(text));
  }
}

TEST(TextTranscoder, LeavesTheRestToTheParser) {
  for (llvm::StringRef text : {R"(node { op: "a" name: "b" })", R"(node { name: "a" name: "b" })",
                               R"(node { name: "a" "b" })", "node { input: [\"a\"] }",
                               "node { colour: 1 }", "node {", "node { } }", "version: 010",
                               "version: 2147483648", "node { attr { value { s: \"\" i: 1 } } }",
                               "node { attr { value { f: 1e39 } } }", R"(node { name: "\x41" })"})
    EXPECT_FALSE(transcoded(text)) << text.str();
}

TEST(TextTranscoder, AgreesWithTheParserOnDamagedText) {
  int taken = 0;
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    std::string text = printed.str();
    text.replace(random() % text.size(), random() % 3,
                 printed.substr(random() % printed.size(), random() % 3).str());
    if (std::optional<std::string> wire = transcoded(text)) {
      ++taken;
      ASSERT_EQ(wire, parsed(text)) << text;
    }
  }
  EXPECT_GT(taken, 500);
}

} // namespace
} // namespace tftidy
