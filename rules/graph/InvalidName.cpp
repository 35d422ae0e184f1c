#include "rules/Rule.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::rules {

static bool canStartName(char c) { return llvm::isAlnum(c) || c == '.'; }
/// This sees every letter of every name, so it looks them up and does not branch.
static bool hasOnlyNameCharacters(llvm::StringRef name) {
  static constexpr auto isLegal = [] {
    std::array<bool, 256> table = {};
    for (unsigned char c : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                            "abcdefghijklmnopqrstuvwxyz0123456789._/->"))
      table[c] = true;
    return table;
  }();
  bool result = true;
  for (unsigned char c : name)
    result &= isLegal[c];
  return result;
}

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  for (const Node *node : context.nodes()) {
    if (!node->isOp())
      continue;
    llvm::StringRef name = node->name;
    if (name.empty())
      context.report(*node, "{0} node has no name; give it one", withArticle(node->op->name));
    else if (!hasOnlyNameCharacters(name))
      context.report(*node,
                     "{0} is not a legal node name; use only ASCII letters, digits and . _ / - >",
                     *node);
    else if (name.contains('>') &&
             !llvm::all_of(llvm::drop_begin(llvm::split(name, '>')), [](llvm::StringRef part) {
               return !part.empty() && canStartName(part.front());
             }))
      context.report(*node,
                     "{0} is not a legal node name; follow each > with a letter, a digit or a dot",
                     *node);
    else if (!canStartName(name.front()) &&
             (name.front() != '_' || node->body->kind == BodyKind::Graph))
      context.report(
          *node, "{0} is not a legal node name; start it with a letter, a digit or a dot", *node);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "logits:0" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "logits" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule graphInvalidName{
    {.name = "graph-invalid-name",
     .severity = Severity::Error,
     .summary = "A node's name has characters that TensorFlow does not allow.",
     .why = "A name starts with a letter, a digit or `.`, and goes on with those and `_`, `/` and "
            "`-`. Several such names may be joined with `>`. TensorFlow refuses any other. A "
            "leading `_` is kept for TensorFlow's own nodes, and is allowed only inside functions.",
     .remedy = "Rename the node, and the inputs that name it.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
