#include "formats/protobuf/Wire.h"

#include <gtest/gtest.h>

#include <string>

namespace tftidy {
namespace {

using namespace std::string_literals;

WireFault faultOf(const std::string &bytes) {
  WireReader reader(bytes);
  while (reader.next()) {
  }
  return reader.fault();
}

TEST(Wire, ReadsEachWireType) {
  std::string bytes = "\x08\xAC\x02"
                      "\x12\x02hi"
                      "\x1D\x01\0\0\x80"
                      "\xA1\x06\x02\0\0\0\0\0\0\x01"s;
  WireReader reader(bytes);

  WireField varint = reader.next().value();
  EXPECT_TRUE(varint.isVarint(1));
  EXPECT_EQ(varint.value, 300U);

  WireField string = reader.next().value();
  EXPECT_TRUE(string.isBytes(2));
  EXPECT_EQ(string.payload, "hi");
  EXPECT_EQ(string.encoded, "\x12\x02hi");
  EXPECT_EQ(string.encoded.begin(), &bytes[3]);

  EXPECT_EQ(reader.next().value().value, 0x80000001U);

  WireField fixed = reader.next().value();
  EXPECT_EQ(fixed.number, 100U);
  EXPECT_EQ(fixed.value, 0x0100000000000002U);

  EXPECT_FALSE(reader.next());
  EXPECT_FALSE(reader.failed());
}

TEST(Wire, SaysWhenDataIsCutShort) {
  EXPECT_EQ(faultOf("\x08"), WireFault::Truncated);
  EXPECT_EQ(faultOf("\x08\x80"), WireFault::Truncated);
  EXPECT_EQ(faultOf("\x0A\x03hi"), WireFault::Truncated);
  EXPECT_EQ(faultOf("\x0D\x01"), WireFault::Truncated);
  EXPECT_EQ(faultOf("\x0A\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"), WireFault::Truncated);
}

TEST(Wire, SaysWhenDataIsMalformed) {
  EXPECT_EQ(faultOf("\0\0"s), WireFault::Malformed);
  EXPECT_EQ(faultOf("\x0B"), WireFault::Malformed);
  EXPECT_EQ(faultOf("\x0F"), WireFault::Malformed);
  EXPECT_EQ(faultOf("\x08" + std::string(11, '\x80')), WireFault::Malformed);
}

TEST(Wire, StopsAtTheFaultyField) {
  WireReader reader("\x08\x01\x12\x05hi");
  EXPECT_TRUE(reader.next());
  EXPECT_FALSE(reader.next());
  EXPECT_EQ(reader.rest(), "\x12\x05hi");
}

} // namespace
} // namespace tftidy
