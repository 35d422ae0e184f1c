#include "support/JsonInput.h"
#include "support/JsonOutput.h"

#include <gmock/gmock.h>

namespace tftidy::json {
namespace {

std::string line(const Output &value) {
  std::string text;
  llvm::raw_string_ostream os(text);
  writeLine(os, value);
  return text;
}

std::string countError(llvm::StringRef text) {
  return llvm::toString(read(llvm::cantFail(parse(text)), "top", [](const Input &root) {
    forEach(root, "items", [](const Input &item) { get<std::uint32_t>(item, "count"); });
  }));
}

TEST(JsonOutput, EscapesAllButPrintableAscii) {
  EXPECT_EQ(line("\"\\\n\x01\x7F\xC2\x9B\xFFé"), R"("\"\\\n\u0001\u007f\u009b\ufffd\u00e9")");
}

TEST(JsonOutput, SpacesSeparatorsButNotStrings) {
  EXPECT_EQ(line({{"a", {1, 2}}, {"b", "x,\ny,"}, {"c", Output::array()}}),
            R"({"a": [1, 2], "b": "x,\ny,", "c": []})");
}

TEST(JsonInput, RejectsNumbersThatDoNotFit) {
  EXPECT_EQ(countError(R"({"items": [{"count": 4294967295}]})"), "");
  for (std::string count : {"-1", "1.5", "4294967296", "true", "\"1\""})
    EXPECT_EQ(countError(R"({"items": [{"count": )" + count + "}]}"),
              "expected a whole number in range at top.items[0].count");
}

TEST(JsonInput, QuotesNoInputInASyntaxError) {
  for (const std::string &text :
       {"\"" + std::string(9999, 'a'), std::string(9999, '9'), std::string("{}\0x", 4)})
    EXPECT_THAT(
        llvm::toString(parse(text).takeError()),
        testing::AllOf(testing::StartsWith("invalid JSON"), testing::SizeIs(testing::Lt(200))));
}

} // namespace
} // namespace tftidy::json
