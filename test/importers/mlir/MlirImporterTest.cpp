#include "importers/mlir/MlirImporter.h"

#include "dialects/Context.h"
#include "dialects/Locations.h"
#include "exporters/mlir/MlirExporter.h"
#include "formats/ReadError.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string repeat(llvm::StringRef text, int times) {
  std::string result;
  for (int count = 0; count < times; ++count)
    result += text;
  return result;
}

class MlirImporter : public testing::Test {
protected:
  std::vector<MlirChunk> read(llvm::StringRef text, bool split = false) {
    return llvm::ExitOnError()(importMlir(text, *context, split));
  }

  /// "LINE:COLUMN: CAUSE", or nothing if `text` is read.
  std::string failureOf(llvm::StringRef text, bool split = false) {
    std::string failure;
    llvm::handleAllErrors(
        importMlir(text, *context, split).takeError(), [&](const ReadError &error) {
          failure = llvm::formatv("{0}:{1}: {2}", error.line, error.column, error.cause);
        });
    return failure;
  }

  /// "NAME LINE:COLUMN" for each op inside the module.
  static std::vector<std::string> placesIn(MlirChunk &chunk) {
    std::vector<std::string> places;
    chunk.module->getBody()->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
      mlir::FileLineColLoc point = sourcePointOf(op);
      places.push_back(llvm::formatv("{0} {1}:{2}", nodeNameOf(op).value_or("-"), point.getLine(),
                                     point.getColumn()));
    });
    return places;
  }

  std::unique_ptr<mlir::MLIRContext> context = makeContext();
};

TEST_F(MlirImporter, KeepsNamesAndPlacesApart) {
  auto chunks = read(R"mlir("tf.A"() : () -> () loc("a@function")
  "tf.B"() : () -> () loc(fused["AddV2:", callsite("b" at "caller")])
"tf.C"() {name = "c"} : () -> () loc("model.py":90:9)
"tf.D"() {_mlir_name = "d"} : () -> () loc("other")
tf_executor.graph {
  %c = tf_executor.island wraps "tf.E"() : () -> () loc(#e)
}
#e = loc("e"))mlir");
  EXPECT_THAT(placesIn(chunks.front()), ElementsAre("a 1:1", "b 2:3", "c 3:1", "d 4:1", "- 5:1",
                                                    "e 6:8", "e 6:33", "e 6:8", "- 5:1"));
}

TEST_F(MlirImporter, CountsLinesOfTheWholeFile) {
  auto chunks =
      read("\n// -----\r\n\"tf.A\"() : () -> ()\n// -----\n \"tf.If\"() : () -> ()", true);
  ASSERT_EQ(chunks.size(), 3U);
  EXPECT_THAT(placesIn(chunks[1]), ElementsAre("- 3:1"));
  EXPECT_FALSE(chunks[2].module);
  EXPECT_EQ(chunks[2].verifierErrors.at(0).position, (Position{5, 2}));
  EXPECT_THAT(failureOf("\n// -----\n\"tf.A\"(%x) : (i1) -> ()", true), StartsWith("3:8: "));
}

TEST_F(MlirImporter, NotesAnUnknownDialectInEachChunk) {
  std::string text = "\"acme.op\"() {a = #acme.b<1>} : () -> !acme.c\n// -----\n";
  auto chunks = read(repeat(text, 2), true);
  EXPECT_EQ(chunks.at(0).unknownDialects.at(0).position, (Position{1, 1}));
  EXPECT_EQ(chunks.at(1).unknownDialects.at(0).position, (Position{3, 1}));
}

TEST_F(MlirImporter, RefusesWhatWouldOverflowTheStack) {
  EXPECT_THAT(failureOf("\n#a = " + repeat("[", 100000)), StartsWith("2:518: nested too deeply"));
  EXPECT_THAT(failureOf(repeat("module {", 100000)), HasSubstr("nested too deeply"));
  EXPECT_THAT(failureOf("!a = " + repeat("tuple<() -> ", 100000)), HasSubstr("nested too deeply"));
  EXPECT_THAT(failureOf("#a = affine_map<(d) -> (" + repeat("-", 100000) + "d)>"),
              HasSubstr("nested too deeply"));

  std::string chain = "#a0 = 1\n";
  for (int link = 0; link < 1000; ++link)
    chain += llvm::formatv("#a{0} = [#a{1}]\n", link + 1, link);
  EXPECT_THAT(failureOf(chain), HasSubstr("nested too deeply"));
}

TEST_F(MlirImporter, RefusesAliasesThatExplode) {
  std::string text = "!t0 = i1\n";
  for (int level = 0; level < 60; ++level)
    text += llvm::formatv("!t{0} = tuple<!t{1}, !t{1}>\n", level + 1, level);
  EXPECT_THAT(failureOf(text), HasSubstr("too large"));

  text.resize(text.find("!t16"));
  std::string use = "\"tf.A\"() : () -> !t15\n";
  EXPECT_EQ(failureOf(text + use), "");
  EXPECT_THAT(failureOf(text + repeat(use, 100)), HasSubstr("the text is too large"));
}

TEST_F(MlirImporter, RefusesHugeResultNumbers) {
  EXPECT_EQ(failureOf("\"tf.A\"(%x#4000000000) : (i1) -> ()"),
            "1:10: this result number is too large");
}

TEST_F(MlirImporter, CountsTheResultsOfAllOpsTogether) {
  std::string start = "%x = \"tf.A\"() : () -> tensor<i32>\n";
  std::string replicate = "tf_device.replicate {n = 100000 : i32} { tf_device.return %x, %x : "
                          "tensor<i32>, tensor<i32> }\n";
  EXPECT_EQ(failureOf(start + replicate), "");
  EXPECT_THAT(failureOf(start + repeat(replicate, 9)),
              StartsWith("7:59: the ops up to here have too many"));
  EXPECT_THAT(failureOf(start + repeat("tf_executor._SwitchN %x, %x of 9999 : tensor<i32>\n", 200)),
              HasSubstr("too many results"));
}

TEST_F(MlirImporter, RefusesHugeNumbersAndIntegerTypes) {
  for (std::string type : {"ui1025", "tensor<2xi16777215>", "tensor<?xsi2000>"})
    EXPECT_THAT(failureOf("!t = " + type), HasSubstr("the limit is 1024 bits"));
  EXPECT_EQ(failureOf("#a = {i5000 = 1 : i1024, taxi5000}"), "");
  EXPECT_THAT(failureOf("#a = " + repeat("9", 5000)), HasSubstr("the limit is 4096 characters"));
}

TEST_F(MlirImporter, SaysThatTextMayBeTruncated) {
  llvm::StringRef text = "module {\n  \"tf.A\"() {a = [1, \"b\"]} : () -> ()\n}";
  for (std::size_t size = text.find('{') + 1; size < text.size(); ++size)
    EXPECT_THAT(failureOf(text.take_front(size)), HasSubstr("truncated")) << size;
  EXPECT_THAT(failureOf("module {\n  ?\n  \"tf.A\"() : () -> ()"), Not(HasSubstr("truncated")));
}

TEST_F(MlirImporter, IgnoresBracketsInStringsAndComments) {
  std::string brackets = repeat("(<", 1000);
  EXPECT_EQ(failureOf("// " + brackets + "\n#a = \"\\\"" + brackets + "\""), "");
}

TEST_F(MlirImporter, ReadsOnlyItsOwnIntactBytecode) {
  std::string bytecode;
  llvm::raw_string_ostream os(bytecode);
  auto chunks = read(R"mlir("tf.A"() : () -> () loc("a"))mlir");
  llvm::ExitOnError()(exportMlir(*chunks.front().module, os, MlirForm::Bytecode));

  chunks = read(bytecode);
  mlir::Operation *op = &chunks.front().module->front();
  EXPECT_EQ(nodeNameOf(op), "a");
  EXPECT_FALSE(sourcePointOf(op));
  EXPECT_THAT(failureOf(llvm::StringRef(bytecode).drop_back()), HasSubstr("truncated"));
  EXPECT_THAT(failureOf("ML\xefR\x0dMLIR22"), HasSubstr("another tool"));
}

} // namespace
} // namespace tftidy
