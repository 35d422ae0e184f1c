#include "formats/protobuf/TextPrinter.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

TEST(TextPrinter, LeavesOutAndNamesUnknownFields) {
  std::string text;
  llvm::raw_string_ostream os(text);
  auto dropped =
      llvm::cantFail(printTextProto("\x0A\x05\x0A\x01x\x60\x07", ModelKind::GraphDef, os));
  EXPECT_EQ(text, "node {\n  name: \"x\"\n}\n");
  EXPECT_THAT(dropped, testing::ElementsAre("field 12 of NodeDef"));
}

TEST(TextPrinter, RefusesADamagedMessage) {
  EXPECT_EQ(
      llvm::toString(printTextProto("\x0A\x05", ModelKind::GraphDef, llvm::nulls()).takeError()),
      "the GraphDef is damaged, too large or nested too deeply");
}

} // namespace
} // namespace tftidy
