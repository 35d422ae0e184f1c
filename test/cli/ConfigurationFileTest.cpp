#include "cli/ConfigurationFile.h"

#include "formats/ReadError.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// "line:column: cause", or "" if the text is accepted.
std::string refusal(const std::string &text, llvm::StringRef path = "tf-tidy.toml") {
  std::string result;
  llvm::handleAllErrors(parseConfiguration(text, path).takeError(), [&](const ReadError &error) {
    result = llvm::formatv("{0}:{1}: {2}", error.line, error.column, error.cause);
  });
  return result;
}

TEST(ConfigurationFile, StartsPathsAtItsFolderAndKeepsTheOrderOfSeverities) {
  Configuration read = *llvm::cantFail(parseConfiguration(R"(
    [tool.tf-tidy]
    baseline = "known.json"
    op-libraries = ["/ops.pb", "ops.pbtxt"]
    severities = { ref-variable = "error", "ref-*" = "note" })",
                                                          "../pyproject.toml"));
  EXPECT_EQ(read.baseline, "../known.json");
  EXPECT_THAT(read.settings.opLibraries, ElementsAre("/ops.pb", "../ops.pbtxt"));
  EXPECT_EQ(read.settings.severities.at(1).rules, "ref-*");
}

TEST(ConfigurationFile, LeavesOtherPyprojectsAlone) {
  for (const char *text : {"[tool.ruff]", "not = = toml", "dependencies = ['tf-tidy']"})
    EXPECT_FALSE(llvm::cantFail(parseConfiguration(text, "pyproject.toml")));
}

TEST(ConfigurationFile, SuggestsTheNearName) {
  EXPECT_EQ(refusal("selcet = []"), "1:1: unknown key 'selcet'; did you mean 'select'?");
  EXPECT_THAT(refusal("[severity]"), HasSubstr("did you mean 'severities'?"));
  EXPECT_THAT(refusal("soft_placement = true"), HasSubstr("did you mean 'soft-placement'?"));
  EXPECT_THAT(refusal("[[overrides]]\npath = ['a']"), HasSubstr("2:1: unknown key 'path'; did"));
  EXPECT_THAT(refusal("sandwich = 1"), HasSubstr("use one of select, ignore,"));
  EXPECT_EQ(refusal("ignore = ['ref',\n 'ref-varible']"),
            "2:2: no rule matches 'ref-varible'; did you mean 'ref-variable'?");
  EXPECT_THAT(refusal("severities.missing-target = 'note'"),
              HasSubstr("did you mean 'colocation-missing-target'?"));
  EXPECT_THAT(refusal("fail-on = 'warnings'"), HasSubstr("did you mean 'warning'?"));
}

TEST(ConfigurationFile, RefusesWhatCannotBeMeant) {
  EXPECT_EQ(refusal("version = 1"), "");
  EXPECT_EQ(refusal("exclude = ['modèles'] # é"), "");
  EXPECT_EQ(refusal("new = 1\nversion = 2"), "2:11: this tf-tidy reads only 'version = 1'");
  EXPECT_THAT(refusal("select = 'ref'"), HasSubstr("1:10: a list of strings is needed"));
  EXPECT_THAT(refusal("gitignore = 1"), HasSubstr("true or false"));
  EXPECT_THAT(refusal("devices = ['gpu please']"), HasSubstr("does not name a device"));
  EXPECT_THAT(refusal("severities.ref = 'never'"), HasSubstr("is not a severity"));
  EXPECT_THAT(refusal("[overrides]"), HasSubstr("[[overrides]]"));
  EXPECT_THAT(refusal("[[overrides]]\nignore = ['ref']"), HasSubstr("needs 'paths'"));
  EXPECT_THAT(refusal("[[overrides]]\nnodes = ['a']\nfetches = []"), HasSubstr("whole models"));
  EXPECT_THAT(refusal("[tool.tf-tidy]"), HasSubstr("is for pyproject.toml"));
  EXPECT_THAT(refusal("tool.tf-tidy = 1", "pyproject.toml"), HasSubstr("a table is needed"));
}

TEST(ConfigurationFile, SurvivesBrokenAndDeepText) {
  for (const char *text : {"a = ", "[[[", "[.]", "a = [}]", "a = 1979-05-27T", "\xFF", "aé = 1"})
    EXPECT_THAT(refusal(text), HasSubstr("invalid TOML"));
  EXPECT_THAT(refusal("a = " + std::string(100'000, '[')), HasSubstr("invalid TOML"));
  std::string key = "a";
  for (int level = 0; level < 20'000; ++level)
    key += ".a";
  EXPECT_THAT(refusal(key + " = 1"), HasSubstr("unknown key"));
  EXPECT_THAT(refusal(key + ".a = 1"), HasSubstr("too large"));
}

} // namespace
} // namespace tftidy
