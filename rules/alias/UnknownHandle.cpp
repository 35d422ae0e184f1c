#include "analyzer/state/Accesses.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  llvm::ArrayRef<Use> uses = context.get<Accesses>().untraced();
  while (!uses.empty()) {
    const Use &first = uses.front();
    llvm::ArrayRef<Use> own =
        uses.take_while([&](const Use &use) { return use.node->body == first.node->body; });
    uses = uses.drop_front(own.size());
    const Value &handle = *first.node->inputs[first.index].value;
    FindingBuilder finding = context.report(
        *first.node,
        "the handle that {0} takes from {1} could not be traced, so its order was not checked",
        *first.node, handle);
    finding.about(subjectOf(*first.node->body));
    for (const Use &other : own.drop_front())
      finding.note(*other.node, "nor could that of {0}", *other.node);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "handle" op: "Placeholder" attr { key: "dtype" value { type: DT_RESOURCE } } }
node { name: "y" op: "ReadVariableOp" input: "handle"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "handle" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "handle"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule aliasUnknownHandle{
    {.name = "alias-unknown-handle",
     .severity = Severity::Note,
     .summary = "A handle could not be traced to a resource.",
     .why = "It is fed, or comes from a custom op, a recursive call or a tensor list. What is done "
            "through it is left out of the `alias` and `order` rules. There is one note for each "
            "graph or function.",
     .remedy = "Nothing is wrong, but a race through this handle would not be found.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
