#include "formats/npy/Npy.h"

#include "formats/proto/tensor.pb.h"
#include "test/formats/Failure.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using namespace std::string_literals;
using namespace tensorflow;
using testing::ElementsAre;
using testing::HasSubstr;

std::string withHeader(const std::string &header, const std::string &data = "", char version = 1) {
  std::string size(version == 1 ? 2 : 4, '\0');
  size[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + size + header + data;
}

std::string npy(const std::string &descr, const std::string &shape, const std::string &data,
                const std::string &fortran = "False", char version = 1) {
  return withHeader("{'descr': '" + descr + "', 'fortran_order': " + fortran +
                        ", 'shape': " + shape + ", }\n",
                    data, version);
}

Array parsed(const std::string &content) { return llvm::cantFail(parseNpy(content)); }

std::string written(const Array &array) {
  std::string content;
  llvm::raw_string_ostream os(content);
  llvm::cantFail(writeNpy(os, array));
  return content;
}

TEST(Npy, ReadsEachVersion) {
  for (char version : {1, 2, 3})
    EXPECT_EQ(parsed(npy("<i2", "(2L, 1L)", "abcd", "False", version)),
              (Array{DT_INT16, {2, 1}, "abcd"}));
  EXPECT_EQ(parsed(withHeader(R"({"shape":(),"fortran_order":False,"descr":"u1"})", "a")),
            (Array{DT_UINT8, {}, "a"}));
}

TEST(Npy, SwapsEachPartOfABigEndianNumber) {
  EXPECT_EQ(parsed(npy(">f8", "()", "abcdefgh")).bytes, "hgfedcba");
  EXPECT_EQ(parsed(npy(">c8", "()", "abcdefgh")).bytes, "dcbahgfe");
}

TEST(Npy, ReordersFortranArrays) {
  EXPECT_EQ(parsed(npy("|u1", "(2, 1, 3, 2)", "agciekbhdjfl", "True")).bytes, "abcdefghijkl");
  EXPECT_THAT(parsed(npy("|S2", "(2, 2)", "aaccbbdd", "True")).strings,
              ElementsAre("aa", "bb", "cc", "dd"));
}

TEST(Npy, MakesEveryTrueByteOne) {
  EXPECT_EQ(parsed(npy("|b1", "(3,)", "\0\1\7"s)).bytes, "\0\1\1"s);
}

TEST(Npy, ReadsStrings) {
  EXPECT_THAT(parsed(npy("|S3", "(3,)", "a\0bc\0\0\0\0\0"s)).strings,
              ElementsAre("a\0b"s, "c", ""));
  EXPECT_THAT(parsed(npy("<U2", "()", "\xE9\0\0\0\0\0\0\0"s)).strings, ElementsAre("\xC3\xA9"));
  EXPECT_THAT(parsed(npy(">U1", "()", "\0\0\x20\xAC"s)).strings, ElementsAre("\xE2\x82\xAC"));
}

TEST(Npy, WritesWhatNumPyWrites) {
  std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  EXPECT_EQ(written({DT_INT16, {2}, "abcd"}), withHeader(header + "\n", "abcd"));
}

TEST(Npy, ReadsWhatItWrites) {
  for (const Array &array :
       {Array{DT_COMPLEX128, {}, std::string(16, 'x')}, Array{DT_HALF, {3, 0}},
        Array{DT_STRING, {1, 2}, "", {"abc", ""}}, Array{DT_STRING, {}, "", {""}}})
    EXPECT_EQ(parsed(written(array)), array);
}

TEST(Npy, WidensTypesThatNumPyLacks) {
  EXPECT_EQ(parsed(written({DT_BFLOAT16, {}, "\x80\x3F"})), (Array{DT_FLOAT, {}, "\0\0\x80\x3F"s}));
  EXPECT_EQ(parsed(written({DT_QINT8, {}, "a"})).dtype, DT_INT8);
  EXPECT_THAT(llvm::toString(writeNpy(llvm::nulls(), {DT_VARIANT})), HasSubstr("DT_VARIANT"));
}

TEST(Npy, SaysWhyItRefusesAFile) {
  const std::pair<std::string, const char *> cases[] = {
      {"PK\3\4", ".npz archive"},
      {"1 2 3", "not a .npy file"},
      {npy("<f4", "()", "abcd", "False", 4), "version 4.0"},
      {npy("|O", "(1,)", "pickle"), "pickled"},
      {npy("<M8[s]", "()", "abcdefgh"), "type '<M8[s]'"},
      {npy("", "()", ""), "type ''"},
      {npy("|S0", "(1000000000000,)", ""), "type '|S0'"},
      {npy("<U1", "()", "\xFF\xFF\xFF\xFF"), "string 0 is not valid Unicode"},
      {npy("<f4", "(-1,)", ""), "shape"},
      {npy("<f4", "(4294967296, 4294967296)", ""), "shape"},
      {npy("<f4", "(1000000000000,)", "abcd"), "1000000000000 elements of 4 bytes, but 4 bytes"},
      {npy("<f4", "()", "abcde"), "but 5 bytes"},
      {withHeader("{'descr': [('a', '<f4')], 'shape': ()}"), "records"},
      {withHeader("{'descr': '<f4', 'shape': ()}"), "not a dictionary"},
  };
  for (const auto &[content, cause] : cases)
    EXPECT_THAT(failureOf(parseNpy(content)), HasSubstr(cause));
}

TEST(Npy, RefusesEveryTruncation) {
  std::string content = npy("<i2", "(2,)", "abcd");
  for (std::size_t size = 0; size < content.size(); ++size)
    EXPECT_NE(failureOf(parseNpy(content.substr(0, size))), "no failure") << size;
}

} // namespace
} // namespace tftidy
