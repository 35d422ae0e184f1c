#include "reporters/RuleHelp.h"

#include "test/reporters/Samples.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

using testing::HasSubstr;

TEST(RuleHelp, ExplainsARuleAsText) {
  EXPECT_EQ(ruleHelpText(sampleRule), R"(graph-sample (error)

A `|` is lost.

First reason.

Second reason.

What to do:

Put it back.

Reported, with `--fetch a`:

    node {
      name: 'a'
    }

Not reported:

    func.func @main()
)");
}

TEST(RuleHelp, WrapsLongLines) {
  std::string why = std::string(98, 'a') + " b c";
  RuleInfo rule = sampleRule;
  rule.why = why;
  EXPECT_THAT(ruleHelpText(rule), HasSubstr("aaa b\nc\n"));
}

TEST(RuleHelp, MakesTheRulesPage) {
  std::string page;
  llvm::raw_string_ostream os(page);
  writeRulesPage(os, {&sampleRule});
  EXPECT_THAT(page, HasSubstr("| [graph-sample](#graph-sample) | error | A `\\|` is lost. |\n"));
  EXPECT_THAT(page, HasSubstr("```textproto\nnode {\n  name: 'a'\n}\n```\n"));
  EXPECT_THAT(page, HasSubstr("```mlir\nfunc.func @main()\n```\n"));
}

} // namespace
} // namespace tftidy
