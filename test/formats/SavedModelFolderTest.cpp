#include "formats/SavedModelFolder.h"

#include "test/formats/Scratch.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace tftidy {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

llvm::Error writeNew(llvm::raw_ostream &os) {
  os << "new";
  return llvm::Error::success();
}

class SavedModelFolder : public testing::Test {
protected:
  SavedModelFolder() {
    scratch.write("in/saved_model.pb", "old");
    scratch.write("in/fingerprint.pb", "hash");
    scratch.write("in/variables/data", "weights");
  }

  std::string write(llvm::StringRef target, SavedModelOptions options = {}) {
    options.source = scratch.path("in");
    return llvm::toString(writeSavedModel(scratch.path(target), options, writeNew));
  }

  /// Each file below `folder`, as "name=content".
  std::vector<std::string> files(llvm::StringRef folder) const {
    std::vector<std::string> found;
    std::string root = scratch.path(folder);
    for (const auto &entry : std::filesystem::recursive_directory_iterator(root))
      if (auto content = llvm::MemoryBuffer::getFile(entry.path().string()))
        found.push_back(entry.path().lexically_relative(root).string() + "=" +
                        content.get()->getBuffer().str());
    llvm::sort(found);
    return found;
  }

  Scratch scratch;
};

TEST_F(SavedModelFolder, ReplacesAnotherSavedModelAndCarriesFilesOver) {
  scratch.write("out/saved_model.pb", "other");
  scratch.write("out/variables/data", "older");
  scratch.write("blob", "linked");
  std::filesystem::create_symlink("../../blob", scratch.path("in/variables/index"));
  EXPECT_EQ(write("out/", {.isText = true}), "");
  EXPECT_THAT(files("out"), ElementsAre("fingerprint.pb=hash", "saved_model.pbtxt=new",
                                        "variables/data=weights", "variables/index=linked"));
}

TEST_F(SavedModelFolder, RewritesItsSource) {
  EXPECT_EQ(write("in", {.isText = true, .dropsFingerprint = true}), "");
  EXPECT_THAT(files(""), ElementsAre("in/saved_model.pbtxt=new", "in/variables/data=weights"));
}

TEST_F(SavedModelFolder, WritesInsideItsSource) {
  EXPECT_EQ(write("in/out", {.dropsFingerprint = true}), "");
  EXPECT_THAT(files("in/out"), ElementsAre("saved_model.pb=new", "variables/data=weights"));
}

TEST_F(SavedModelFolder, NeverDeletesOtherFiles) {
  scratch.write("out/thesis.tex", "mine");
  EXPECT_THAT(write("out"), HasSubstr("it exists and is not a SavedModel"));
  scratch.write("out/saved_model.pb", "other");
  EXPECT_THAT(write("out"), HasSubstr("replacing it would delete 'thesis.tex'"));
  EXPECT_THAT(files("out"), ElementsAre("saved_model.pb=other", "thesis.tex=mine"));
}

TEST_F(SavedModelFolder, ComparesWholeTreesThroughLinks) {
  scratch.write("out/saved_model.pb", "other");
  scratch.write("weights/second", "shard");
  std::filesystem::create_symlink("../weights", scratch.path("out/variables"));
  EXPECT_THAT(write("out"), HasSubstr("replacing it would delete 'variables/second'"));
}

TEST_F(SavedModelFolder, KeepsASecondProtobuf) {
  scratch.write("out/saved_model.pb", "other");
  scratch.write("out/saved_model.pbtxt", "edited");
  EXPECT_THAT(write("out"), HasSubstr("replacing it would delete 'saved_model.pbtxt'"));
  scratch.write("in/saved_model.pbtxt", "edited");
  EXPECT_EQ(write("in"), "");
  EXPECT_THAT(files("in"), testing::Contains("saved_model.pbtxt=edited"));
}

TEST_F(SavedModelFolder, KeepsWhatItsSourceLinksTo) {
  scratch.write("out/saved_model.pb", "other");
  scratch.write("out/assets/words", "only copy");
  std::filesystem::create_directories(scratch.path("between"));
  std::filesystem::create_symlink("../out/assets/words", scratch.path("between/words"));
  std::filesystem::create_symlink("../between", scratch.path("in/assets"));
  EXPECT_THAT(write("out"), HasSubstr("the input's 'assets/words' is a link into it"));
  EXPECT_THAT(files("out"), ElementsAre("assets/words=only copy", "saved_model.pb=other"));
}

TEST_F(SavedModelFolder, KeepsAPrivateFolderPrivate) {
  namespace fs = std::filesystem;
  scratch.write("out/saved_model.pb", "other");
  std::string data = scratch.write("out/variables/data", "older");
  fs::permissions(scratch.path("out"), fs::perms::owner_all);
  fs::permissions(data, fs::perms::owner_read);
  EXPECT_EQ(write("out"), "");
  EXPECT_EQ(fs::status(scratch.path("out")).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(data).permissions(), fs::perms::owner_read);
}

TEST_F(SavedModelFolder, LeavesNothingAfterAFailure) {
  std::vector<std::string> before = files("");
  llvm::Error error = writeSavedModel(scratch.path("out"), {.source = scratch.path("in")},
                                      [](auto &) { return llvm::createStringError("disk full"); });
  EXPECT_EQ(llvm::toString(std::move(error)),
            "cannot write '" + scratch.path("out") + "': disk full");
  EXPECT_EQ(files(""), before);
}

} // namespace
} // namespace tftidy
