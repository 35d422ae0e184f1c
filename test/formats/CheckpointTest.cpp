#include "formats/checkpoint/Checkpoint.h"

#include "formats/checkpoint/Crc32c.h"
#include "formats/checkpoint/SliceKey.h"
#include "formats/checkpoint/SortedTable.h"
#include "formats/proto/bundle.pb.h"
#include "fuzz/Table.h"
#include "test/formats/Failure.h"
#include "test/formats/Scratch.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

namespace tftidy {
namespace {

using namespace std::string_literals;
using namespace tensorflow;
using fuzz::record;
using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

/// TensorFlow wrote it: see Inputs/make_checkpoint.py.
std::string samplePrefix() {
  return (llvm::sys::path::parent_path(__FILE__) + "/Inputs/sharded").str();
}

Checkpoint sample() { return llvm::cantFail(Checkpoint::open(samplePrefix())); }

Files sampleFiles() {
  Files files;
  for (const char *suffix : {".index", ".data-00000-of-00002", ".data-00001-of-00002"})
    files["c"s + suffix] = (*llvm::MemoryBuffer::getFile(samplePrefix() + suffix))->getBuffer();
  return files;
}

llvm::Expected<Checkpoint> open(const Files &files, llvm::StringRef prefix = "c") {
  return Checkpoint::open(
      prefix,
      [files](const std::string &path) -> llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> {
        if (!files.contains(path))
          return std::make_error_code(std::errc::no_such_file_or_directory);
        return llvm::MemoryBuffer::getMemBufferCopy(files.at(path));
      });
}

llvm::Expected<Array> read(const Files &files, llvm::StringRef key) {
  llvm::Expected<Checkpoint> checkpoint = open(files);
  if (!checkpoint)
    return checkpoint.takeError();
  return checkpoint->read(key);
}

std::vector<float> floats(const Array &array) {
  std::vector<float> values(array.bytes.size() / sizeof(float));
  llvm::copy(array.bytes, reinterpret_cast<char *>(values.data()));
  return values;
}

std::string table(const std::string &records, bool isCompressed = false, int listings = 1) {
  std::string block = records + "\0\0\0\0"s;
  if (isCompressed) // As one literal.
    block = fuzz::varint(block.size()) + "\xF0" + static_cast<char>(block.size() - 1) + block;
  return fuzz::tableAround(block, isCompressed, listings);
}

template <typename Message>
std::string encode(const std::string &text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message.SerializeAsString();
}

std::string header(const std::string &text = "num_shards: 1") {
  return record("", encode<BundleHeaderProto>(text));
}

std::string entry(const std::string &key, const std::string &text) {
  return record(key, encode<BundleEntryProto>(text));
}

/// An entry for the two bytes that `withIndex` puts in the shard.
std::string pairEntry(const std::string &key) {
  return entry(key, "dtype: DT_INT8 shape { dim { size: 2 } } size: 2 crc32c: " +
                        std::to_string(maskedCrc(crc32c("ab"))));
}

Files withIndex(const std::string &index, const std::string &data = "ab") {
  return {{"c.index", index}, {"c.data-00000-of-00001", data}};
}

TEST(Crc32c, GivesTheStandardCheckValue) {
  EXPECT_EQ(crc32c("123456789"), 0xE3069283);
  EXPECT_EQ(crc32c("23456789", crc32c("1")), 0xE3069283);
}

TEST(Snappy, ExpandsEachKindOfCopy) {
  EXPECT_EQ(uncompressSnappy("\x0B\x04xy\x05\x02\x06\x03\0\x07\x09\0\0\0"s), "xyxyxyxxyxy");
}

TEST(Snappy, RefusesMalformedData) {
  for (const std::string &packed : {""s, std::string(11, '\x80') + '\0', "\x05\0x\x01\x02"s,
                                    "\x05\0x\x01\0"s, "\x03\x08x"s, "\xFF\xFF\xFF\xFF\x7F\0x"s})
    EXPECT_EQ(uncompressSnappy(packed), std::nullopt);
}

TEST(Checkpoint, ListsTensorsButNotTheirSlices) {
  Checkpoint checkpoint = sample();
  using testing::Key;
  EXPECT_THAT(checkpoint.tensors(), ElementsAre(Key("empty"), Key("grid"), Key("handle"),
                                                Key("step"), Key("vast"), Key("words")));
  EXPECT_EQ(checkpoint.find("grid")->dtype, DT_FLOAT);
  EXPECT_THAT(checkpoint.find("grid")->shape, ElementsAre(4, 6));
  EXPECT_EQ(checkpoint.find("gri"), nullptr);
}

TEST(Checkpoint, ReadsWholeTensors) {
  Checkpoint checkpoint = sample();
  EXPECT_EQ(llvm::cantFail(checkpoint.read("step")), (Array{DT_INT64, {}, "\7\0\0\0\0\0\0\0"s}));
  EXPECT_EQ(llvm::cantFail(checkpoint.read("empty")), (Array{DT_DOUBLE, {0, 3}}));
  EXPECT_THAT(llvm::cantFail(checkpoint.read("words")).strings,
              ElementsAre("", "a\0b"s, std::string(200, 'c'), "d"));
  EXPECT_THAT(floats(llvm::cantFail(checkpoint.read("grid"))),
              testing::ElementsAreArray(llvm::to_vector(llvm::seq(24))));
}

TEST(Checkpoint, ViewsOnlyWhatIsInOnePiece) {
  Checkpoint checkpoint = sample();
  EXPECT_EQ(llvm::cantFail(checkpoint.view("step")), "\7\0\0\0\0\0\0\0"s);
  for (const char *key : {"grid", "handle", "gone"})
    EXPECT_EQ(llvm::cantFail(checkpoint.view(key)), std::nullopt);
}

TEST(Checkpoint, ReadsASliceThatSpansStoredOnes) {
  Checkpoint checkpoint = sample();
  Array corner = llvm::cantFail(checkpoint.read("grid", "4 6 0,2:1,3"));
  EXPECT_THAT(corner.shape, ElementsAre(2, 3));
  EXPECT_THAT(floats(corner), ElementsAre(1, 2, 3, 7, 8, 9));
  EXPECT_THAT(floats(llvm::cantFail(checkpoint.read("grid", "4 6 -:5,1"))),
              ElementsAre(5, 11, 17, 23));
  EXPECT_THAT(llvm::cantFail(checkpoint.read("words", "4 3,1")).strings, ElementsAre("d"));
  EXPECT_EQ(llvm::cantFail(checkpoint.read("vast", "1000000000000 999999999999,1")).bytes, "\2");
}

TEST(Checkpoint, RefusesWhatItDoesNotHold) {
  Checkpoint checkpoint = sample();
  EXPECT_THAT(failureOf(checkpoint.read("gone")), HasSubstr("has no tensor 'gone'"));
  EXPECT_THAT(failureOf(checkpoint.read("handle")), HasSubstr("the type DT_VARIANT"));
  EXPECT_THAT(failureOf(checkpoint.read("vast")), HasSubstr("hold 2 of the 1000000000000"));
  EXPECT_THAT(failureOf(checkpoint.read("grid", "4 5 -:-")), HasSubstr("the shape [4, 6]"));
  EXPECT_THAT(failureOf(checkpoint.read("grid", "4 6 3,2:-")), HasSubstr("2 elements from 3"));
  EXPECT_THAT(failureOf(checkpoint.read("grid", "4 6 -")), HasSubstr("has 1 axes"));
  for (const char *spec : {"4", "4 6 0:-", "4 x -:-", "4 6 0,0:-"})
    EXPECT_THAT(failureOf(checkpoint.read("grid", spec)), HasSubstr("not a shape and a slice"));
}

TEST(Checkpoint, NeverGivesAWrongValueAfterAByteChanges) {
  Files files = sampleFiles();
  Checkpoint intact = sample();
  for (auto &[path, content] : files) {
    for (char &byte : content) {
      byte ^= 1;
      for (const char *key : {"grid", "step", "words"}) {
        if (llvm::Expected<Array> array = read(files, key))
          EXPECT_EQ(*array, llvm::cantFail(intact.read(key)));
        else
          EXPECT_THAT(llvm::toString(array.takeError()), HasSubstr(path));
      }
      byte ^= 1;
    }
  }
}

TEST(Checkpoint, NamesAShardThatIsShortOrMissing) {
  Files files = sampleFiles();
  files["c.data-00001-of-00002"].resize(10);
  EXPECT_THAT(failureOf(read(files, "grid")), HasSubstr("00001-of-00002: the file has 10 bytes"));
  files.erase("c.data-00001-of-00002");
  EXPECT_THAT(failureOf(read(files, "grid")), HasSubstr("00001-of-00002: No such file"));
  EXPECT_EQ(failureOf(read(files, "step")), "no failure");
}

TEST(Checkpoint, SaysWhatAPrefixIsInstead) {
  EXPECT_THAT(failureOf(open({{"c", table("")}})), HasSubstr("V1 checkpoint"));
  for (const char *path : {"c.index", "c.meta", "c.data-00000-of-00002"})
    EXPECT_THAT(failureOf(open(sampleFiles(), path)), HasSubstr("name their prefix, c"));
  Scratch scratch;
  scratch.write("c.index/file", "");
  EXPECT_THAT(failureOf(Checkpoint::open(scratch.path("c"))), HasSubstr("Is a directory"));
}

TEST(Checkpoint, ReadsCompressedBlocks) {
  EXPECT_EQ(llvm::cantFail(read(withIndex(table(header() + pairEntry("v"), true)), "v")).bytes,
            "ab");
}

TEST(Checkpoint, RefusesAnIndexThatLies) {
  std::string growingKeys = header() + record(std::string(1000, 'k'), "");
  for (char last = 0; last < 100; ++last)
    growingKeys += record({last}, "", 1000);
  std::string huge = "shape { dim { size: 1000000000000 } } size: 2";
  std::string firstTwo = "slices { extent { length: 2 } }";
  std::string sliced = "dtype: DT_INT8 shape { dim { size: 4 } }" + firstTwo;
  std::string stored = pairEntry(sliceKey("v", {{0, 2}}));
  const std::pair<std::string, const char *> cases[] = {
      {"", "has no header"},
      {header("num_shards: 1 endianness: BIG"), "big-endian"},
      {header("num_shards: 1 version { producer: 3 min_consumer: 2 }"), "version 3"},
      {header() + record("v", "", 5), "is malformed"},
      {growingKeys, "far larger"},
      {header() + pairEntry("v") + pairEntry("v"), "'v' comes twice"},
      {header() + pairEntry("u") + pairEntry("v"), "the index needs 4"},
      {header() + entry("v", "shard_id: 1"), "names a shard"},
      {header() + entry("v", "shape { dim { size: -1 } }"), "has a shape"},
      {header() + entry("v", "dtype: DT_INT8 offset: -1 size: 1"), "the file has 2 bytes"},
      {header() + entry("v", "dtype: DT_INT8 " + huge), "needs 1000000000000 bytes"},
      {header() + entry("v", "dtype: DT_STRING " + huge), "2 bytes cannot hold"},
      {header() + entry("v", sliced), "no entry for one of its slices"},
      {header() + stored + entry("v", sliced + firstTwo), "do not agree"},
  };
  for (const auto &[records, cause] : cases)
    EXPECT_THAT(failureOf(read(withIndex(table(records)), "v")), HasSubstr(cause));
  EXPECT_THAT(failureOf(open(withIndex(table(header(), false, 2)))), HasSubstr("is malformed"));

  std::string overlapping = header() + stored + pairEntry(sliceKey("v", {{1, 2}})) +
                            entry("v", sliced + "slices { extent { start: 1 length: 2 } }");
  EXPECT_THAT(failureOf(read(withIndex(table(overlapping), "abcd"), "v")), HasSubstr("overlap"));
}

TEST(Checkpoint, SaysThatAFolderIsNoPrefix) {
  EXPECT_THAT(failureOf(Checkpoint::open("/")), testing::HasSubstr("this is a folder"));
}

} // namespace
} // namespace tftidy
