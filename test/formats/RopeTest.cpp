#include "formats/protobuf/Rope.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

TEST(Rope, GivesNestedFieldsTheirLengths) {
  std::string weights(300, 'w');
  Rope pieces;
  pieces.nestField(1, [&] {
    pieces.copyField(2, "ab");
    pieces.nestField(16, [] {});
    pieces.referField(4, weights);
  });
  pieces.copy("end");
  using namespace std::string_literals;
  EXPECT_EQ(pieces.join(),
            "\x0A\xB6\x02\x12\x02"s + "ab\x82\x01\x00\x22\xAC\x02"s + weights + "end");
  EXPECT_EQ(pieces.size(), 316U);
}

TEST(Rope, LeavesWhatIsLongWhereItIs) {
  std::string weights(1000, 'w');
  std::string name = "name";
  Rope pieces;
  pieces.copy(name);
  pieces.refer(weights);
  name.front() = weights.front() = '!';

  std::string written;
  llvm::raw_string_ostream os(written);
  pieces.writeTo(os);
  EXPECT_EQ(written, "name" + weights);
}

} // namespace
} // namespace tftidy
