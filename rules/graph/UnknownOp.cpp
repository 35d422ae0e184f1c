#include "ops/Registry.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  llvm::MapVector<const OpDef *, std::pair<const Node *, std::size_t>> users;
  for (const Node *node : context.nodes()) {
    const OpDef &op = *node->op;
    bool isOfOtherDialect = op.name.contains('.');
    bool isMissingFunction = context.graph.traits.namesAreKeys && !registry::couldBeOp(op.name);
    if (node->isOp() && !op.hasSignature() && !op.semantics.isMlirOnly && !isOfOtherDialect &&
        !isMissingFunction)
      ++users.try_emplace(&op, node, 0).first->second.second;
  }
  if (users.empty())
    return;

  constexpr std::size_t mostSuggestions = 20;
  std::vector<llvm::StringRef> known = registry::names();
  for (auto [index, entry] : llvm::enumerate(users)) {
    auto [node, uses] = entry.second;
    context
        .report(*node, "{0} is not an op of TensorFlow {1}, so {2} could not be checked{3}",
                quote(node->op->name), registry::release().name, pluralize(uses, "node"),
                index < mostSuggestions ? suggest(node->op->name, known) : "")
        .about(node->op->name.str());
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Sigmiod" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Sigmoid" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphUnknownOp{
    {.name = "graph-unknown-op",
     .severity = Severity::Note,
     .summary = "An op is neither TensorFlow's nor declared in the model.",
     .why = "It may be a custom op, which the program that loads the model has to register first. "
            "Its types and effects are unknown, so no other rule draws conclusions about it. There "
            "is one note for each op, however many nodes use it.",
     .remedy = "If the op is misspelt, correct it. If it is a custom op, nothing is wrong, and "
               "`--op-library` lets its nodes be checked.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
