#include "formats/detect/ModelSearch.h"

#include "test/formats/Scratch.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

constexpr char graph[] = "node { name: 'a' op: 'NoOp' }";
constexpr char labels[] = "item { id: 1 }";

/// The name of each model that is visited, followed by the cause if it could not be read.
std::vector<std::string> search(const Scratch &scratch, std::vector<std::string> names) {
  for (std::string &name : names)
    name = scratch.path(name);
  std::vector<std::string> visited;
  forEachModel(names, [&](llvm::StringRef path, llvm::Expected<ModelFile> file) {
    path.consume_front(scratch.path());
    visited.push_back(file ? path.str() : path.str() + ": " + llvm::toString(file.takeError()));
  });
  return visited;
}

TEST(ModelSearch, FindsModelsInTheOrderOfTheirNames) {
  Scratch scratch;
  for (const char *name : {"z.pb", "a/y.META", "a/x.pbtxt.gz", "notes.txt", ".git/old.pb"})
    scratch.write(name, graph);
  scratch.write("m/saved_model.pb", "meta_graphs {}");
  scratch.write("m/assets/other.pb", graph);
  EXPECT_THAT(search(scratch, {""}),
              ElementsAre("a/x.pbtxt.gz", "a/y.META", "m/saved_model.pb", "z.pb"));
}

TEST(ModelSearch, PassesOverOtherFilesButNotBrokenModels) {
  Scratch scratch;
  scratch.write("broken.pb", "");
  scratch.write("labels.pbtxt", labels);
  scratch.write("m/saved_model.pb", labels);
  EXPECT_THAT(search(scratch, {""}), ElementsAre("broken.pb: the file is empty",
                                                 StartsWith("m/saved_model.pb: this text has")));
}

TEST(ModelSearch, RefusesANamedFileThatIsNoModel) {
  Scratch scratch;
  scratch.write("labels.pbtxt", labels);
  EXPECT_THAT(search(scratch, {"", "labels.pbtxt"}),
              ElementsAre(StartsWith("labels.pbtxt: this text has")));
  EXPECT_THAT(search(scratch, {""}), ElementsAre(StartsWith(": this folder holds no model")));
}

TEST(ModelSearch, HonoursEachGitignoreOfTheRepository) {
  Scratch scratch;
  scratch.write(".gitignore", "outside.pb");
  scratch.write("repo/.git/info/exclude", "private.pb");
  scratch.write("repo/.gitignore", "tmp*\r\n/d/old/\n");
  scratch.write("repo/d/.gitignore", "!tmp-kept.pb");
  for (std::string name : {"outside.pb", "private.pb", "tmp.pb", "tmp-kept.pb", "old/a.pb"})
    scratch.write("repo/d/" + name, graph);
  EXPECT_THAT(search(scratch, {"repo/d"}), ElementsAre("repo/d/outside.pb", "repo/d/tmp-kept.pb"));
  EXPECT_THAT(search(scratch, {"repo/d/old", "repo/d/tmp.pb"}),
              ElementsAre("repo/d/old/a.pb", "repo/d/tmp.pb"));
}

// The expected models are those that git 2.39 does not ignore.
TEST(ModelSearch, IgnoresNoMoreThanGitDoes) {
  Scratch scratch;
  scratch.write(".git/HEAD", "");
  scratch.write(".gitignore", "./models/\nd//e\n//a.pb\n[z*\ninner.pb\n");
  scratch.write("nested/.git/HEAD", "");
  for (const char *name : {"[z.pb", "a.pb", "d/e/m.pb", "models/m.pb", "nested/inner.pb"})
    scratch.write(name, graph);
  scratch.write("other/inner.pb", graph);
  EXPECT_THAT(search(scratch, {""}),
              ElementsAre("[z.pb", "a.pb", "d/e/m.pb", "models/m.pb", "nested/inner.pb"));
}

TEST(ModelSearch, VisitsEachModelOnce) {
  Scratch scratch;
  scratch.write("d/a.pb", graph);
  ASSERT_FALSE(llvm::sys::fs::create_link(scratch.path("d"), scratch.path("d/loop")));
  ASSERT_FALSE(llvm::sys::fs::create_link(scratch.path("d/a.pb"), scratch.path("d/b.pb")));
  EXPECT_THAT(search(scratch, {"d/a.pb", "d", "d/a.pb"}), ElementsAre("d/a.pb"));
}

} // namespace
} // namespace tftidy
