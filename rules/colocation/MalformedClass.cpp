#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/structure/Names.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *node : context.nodes()) {
    if (node->hasPlainClass)
      continue;
    ClassAttribute attribute = ClassAttribute::of(*node);
    if (attribute.isMalformed) {
      FindingBuilder finding = context.report(
          *node,
          "the `_class` of {0} is not a list of strings; write it as a list of \"loc:@NAME\"",
          *node);
      finding.lowerTo(Severity::Warning, !context.graph.traits.attributesAreComplete);
      if (llvm::StringRef entry = node->stringAttribute("_class"); !entry.empty())
        finding.fix("make `_class` a list", node, replaceClassEntry(entry, entry))
            .unsafe("the node may move to another device");
    }
    for (llvm::StringRef entry : attribute.ignored) {
      std::string meant = "loc:@" + entry.str();
      FindingBuilder finding =
          context.report(*node, "`_class` entry {0} of {1} ties it to nothing; write {2}",
                         quote(entry), *node, quote(meant));
      finding.lowerTo(Severity::Warning);
      if (context.get<Names>().find(*node->body, entry))
        finding
            .fix(formatMessage("change {0} to {1} in `_class`", quote(entry), quote(meant)), node,
                 replaceClassEntry(entry, meant))
            .unsafe("the node may move to another device");
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" }
node { name: "b" op: "NoOp" attr { key: "_class" value { s: "loc:@a" } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" }
node { name: "b" op: "NoOp" attr { key: "_class" value { list { s: "loc:@a" } } } }
)";

constexpr Rule colocationMalformedClass{
    {.name = "colocation-malformed-class",
     .severity = Severity::Error,
     .summary = "A `_class` attribute is not a list of `loc:@NAME` strings.",
     .why = "Python refuses to import a `_class` that is not a list of strings, which is an error. "
            "An entry without `loc:@` is ignored without a word, so the nodes are not tied as they "
            "seem to be; that is a warning.",
     .remedy = "Write the attribute as a list, with `loc:@` before each name.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
