#include "analyzer/placement/Colocation.h"
#include "analyzer/structure/Names.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

/// The name that the target has now, if it was put under a scope along with `node`; else "".
static llvm::StringRef rescopedTarget(const Node &node, llvm::StringRef target,
                                      const Names &names) {
  for (llvm::StringRef scope = node.name; scope.contains('/');) {
    scope = scope.rsplit('/').first;
    if (const Node *found = names.find(*node.body, (scope + "/" + target).str()))
      return found->name;
  }
  return "";
}

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  llvm::MapVector<llvm::StringRef, std::vector<const Node *>> nodesByTarget;
  for (auto [node, target] : context.get<Colocation>().danglingTargets())
    if (node->body->kind == BodyKind::Graph)
      nodesByTarget[target].push_back(node);

  for (const auto &[target, nodes] : nodesByTarget) {
    const Node &first = *nodes.front();
    std::string suggestion = context.suggestNode(*first.body, target);
    FindingBuilder finding = context.report(
        first, "{0} is colocated with {1}, which is not in the graph{2}", first, quote(target),
        suggestion.empty() ? "; remove that `_class` entry" : suggestion);
    llvm::StringRef renamed = rescopedTarget(first, target, context.get<Names>());
    bool isClear = !renamed.empty() && llvm::all_of(nodes, [&](const Node *node) {
      return rescopedTarget(*node, target, context.get<Names>()) == renamed;
    });
    std::string before = "loc:@" + target.str();
    std::string after = isClear ? "loc:@" + renamed.str() : "";
    finding.about(target.str())
        .fix(isClear ? formatMessage("change {0} to {1} in `_class`", quote(before), quote(after))
                     : formatMessage("remove {0} from `_class`", quote(before)),
             nodes, replaceClassEntry(before, after));
    for (const Node *other : llvm::drop_begin(nodes))
      finding.note(*other, "so is {0}", *other);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" attr { key: "_class" value { list { s: "loc:@gone" } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" }
)";

constexpr Rule colocationMissingTarget{
    {.name = "colocation-missing-target",
     .severity = Severity::Error,
     .summary = "A `_class` entry names a node that is not in the graph.",
     .why = "Python refuses to import the graph. Pruning, freezing or renaming usually left the "
            "entry behind. In MLIR and inside functions an entry is only the label of a group, and "
            "needs no node of its name.",
     .remedy = "Remove the entry, or point it at the node's new name.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
