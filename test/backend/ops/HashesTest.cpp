#include "backend/ops/host/Hashes.h"

#include <gmock/gmock.h>

namespace tftidy::backend {
namespace {

// The values are those of FarmHash's own library, at both ends of each range of lengths.
TEST(HashesTest, FingerprintsAreFarmHashs) {
  const std::map<int, std::uint64_t> expected = {
      {0, 0x9AE16A3B2F90404F},   {3, 0x9A342B054764E905},  {7, 0x876619F4A95FF267},
      {16, 0x39B8CF3EAD59C454},  {17, 0x6B4E0D45F13B6236}, {32, 0xBC871DCF9EA93A2D},
      {33, 0xF2B2D0525E87EE51},  {64, 0x226C2137DFA48269}, {65, 0x02C1EF74699BD9A0},
      {128, 0xF84AE10472FDE419}, {200, 0xBB840FC358028A13}};
  for (auto [size, hash] : expected) {
    std::string text;
    for (int i = 0; i < size; ++i)
      text += static_cast<char>(255 - (i * 7));
    EXPECT_EQ(fingerprint(text), hash) << size << " bytes";
  }
}

} // namespace
} // namespace tftidy::backend
