#include "support/OutputFile.h"

#include "formats/SavedModelFolder.h"
#include "test/formats/Scratch.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

TEST(OutputFile, KeepsTheOwner) {
  Scratch scratch;
  std::string file = scratch.write("out", "old");
  constexpr uid_t nobody = 65534;
  if (chown(file.c_str(), nobody, nobody) != 0)
    GTEST_SKIP() << "only root can give a file away";
  llvm::cantFail(rewriteFile(file, FileVersion::of(file), writeNew));
  fs::file_status status;
  ASSERT_FALSE(fs::status(file, status));
  EXPECT_EQ(status.getUser(), nobody);
  EXPECT_EQ(status.getGroup(), nobody);
  EXPECT_EQ(read(file), "new");
}

TEST(OutputFile, KeepsALinkThatLeadsNowhereYet) {
  Scratch scratch;
  ASSERT_FALSE(fs::create_link("out", scratch.path("link")));
  llvm::cantFail(writeFile(scratch.path("link"), writeNew));
  EXPECT_TRUE(fs::is_symlink_file(scratch.path("link")));
  EXPECT_EQ(read(scratch.path("out")), "new");
}

TEST(OutputFile, WritesToAPipeAmongSeveralFiles) {
  Scratch scratch;
  std::string pipe = scratch.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), 0);
  int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  llvm::cantFail(replaceFiles({{pipe, "new"}, {scratch.path("file"), "other"}}));
  char content[8] = {};
  EXPECT_EQ(::read(reader, content, sizeof content), 3);
  EXPECT_STREQ(content, "new");
  EXPECT_TRUE(isSpecialFile(pipe));
  close(reader);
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
