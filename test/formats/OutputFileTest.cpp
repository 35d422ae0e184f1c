#include "formats/OutputFile.h"

#include "formats/SavedModelFolder.h"
#include "test/formats/Scratch.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

#include <csignal>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error writeNew(llvm::raw_ostream &os) {
  os << "new";
  return llvm::Error::success();
}

std::string read(llvm::StringRef path) {
  return llvm::MemoryBuffer::getFile(path).get()->getBuffer().str();
}

int countEntries(llvm::StringRef folder) {
  int count = 0;
  std::error_code failure;
  for (fs::directory_iterator next(folder, failure), end; next != end; next.increment(failure))
    ++count;
  return count;
}

TEST(OutputFile, ReplacesAFileThroughALinkAndKeepsItsPermissions) {
  Scratch scratch;
  std::string file = scratch.write("out", "old");
  fs::perms owner = fs::owner_read | fs::owner_write;
  ASSERT_FALSE(fs::setPermissions(file, owner));
  ASSERT_FALSE(fs::create_link(file, scratch.path("link")));

  llvm::cantFail(writeFile(scratch.path("link"), writeNew));
  EXPECT_EQ(read(file), "new");
  EXPECT_EQ(fs::getPermissions(file).get(), owner);
  EXPECT_EQ(countEntries(scratch.path()), 2);
}

TEST(OutputFile, LeavesTheOldFileAfterAFailure) {
  Scratch scratch;
  std::string file = scratch.write("out", "old");
  llvm::Error error = writeFile(file, [](llvm::raw_ostream &os) {
    os << "half";
    return llvm::createStringError("gave up");
  });
  EXPECT_EQ(llvm::toString(std::move(error)), "cannot write '" + file + "': gave up");
  EXPECT_EQ(read(file), "old");
  EXPECT_EQ(countEntries(scratch.path()), 1);
}

auto interruptedBy(int signal) {
  return [signal](llvm::raw_ostream &os) {
    (os << "ne").flush();
    std::raise(signal);
    os << "w";
    return llvm::Error::success();
  };
}

TEST(OutputFileDeathTest, LeavesNothingHalfMadeAfterASignal) {
  Scratch scratch;
  std::string file = scratch.write("out", "old");
  scratch.write("source/saved_model.pb", "old");
  scratch.write("source/variables/variables.index", "old");
  for (int signal : {SIGINT, SIGTERM, SIGHUP}) {
    sighandler_t before = std::signal(signal, SIG_DFL);
    EXPECT_EXIT(llvm::cantFail(writeFile(file, interruptedBy(signal))),
                testing::KilledBySignal(signal), "");
    EXPECT_EXIT(
        llvm::cantFail(writeSavedModel(scratch.path("copy"), {.source = scratch.path("source")},
                                       interruptedBy(signal))),
        testing::KilledBySignal(signal), "");
    std::signal(signal, before);
    EXPECT_EQ(read(file), "old");
    EXPECT_EQ(countEntries(scratch.path()), 2);
  }
}

TEST(OutputFile, GoesOnAfterASignalThatIsIgnored) {
  Scratch scratch;
  sighandler_t before = std::signal(SIGHUP, SIG_IGN);
  EXPECT_EQ(llvm::toString(writeFile(scratch.path("out"), interruptedBy(SIGHUP))), "");
  std::signal(SIGHUP, before);
  EXPECT_EQ(read(scratch.path("out")), "new");
}

TEST(OutputFile, TakesAPercentSignInAFolderLiterally) {
  Scratch scratch;
  std::string file = scratch.write("100%/out", "old");
  EXPECT_EQ(llvm::toString(writeFile(file, writeNew)), "");
  EXPECT_EQ(read(file), "new");
}

TEST(OutputFile, ReportsAMissingFolder) {
  EXPECT_THAT(llvm::toString(writeFile(Scratch().path("gone/out"), writeNew)),
              testing::HasSubstr("No such file or directory"));
}

} // namespace
} // namespace tftidy
