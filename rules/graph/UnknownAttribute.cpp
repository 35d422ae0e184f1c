#include "fixer/Edits.h"
#include "ops/Registry.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.attributesAreComplete)
    return;
  bool isFromNewerRelease = context.graph.versions.getProducer() > registry::release().graphVersion;
  for (const Node *node : context.nodes()) {
    const OpDef &op = *node->op;
    // Any attribute of a call is passed on to its function.
    if (!op.hasSignature() || op.origin == OpDef::Origin::Function)
      continue;
    auto names = llvm::map_range(op.attributes, [](const AttrDef &known) { return known.name; });
    for (mlir::NamedAttribute given : node->attributes) {
      if (llvm::is_contained(names, given.getName()) || given.getName().strref().starts_with("_"))
        continue;
      std::string suggestion = suggest(given.getName(), llvm::to_vector_of<llvm::StringRef>(names));
      context
          .report(*node, "{0} has the attribute {1}, which {2} does not{3}", *node,
                  quote(given.getName()), op, suggestion.empty() ? "; remove it" : suggestion)
          .fix(formatMessage("remove the attribute {0}", quote(given.getName())), node,
               removeAttribute(given.getName()))
          .unsafe("it may be a misspelt attribute that was meant to take effect",
                  !suggestion.empty())
          .unsafe("the TensorFlow that wrote the graph is newer than ours, and may use it",
                  isFromNewerRelease);
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Sub" input: "x" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "use_locking" value { b: false } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Sub" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphUnknownAttribute{
    {.name = "graph-unknown-attribute",
     .severity = Severity::Warning,
     .summary = "A node has an attribute that its op does not.",
     .why = "Current TensorFlow ignores it, so a misspelt attribute silently has no effect. "
            "TensorFlow 1 refuses the graph. It usually stays behind when a node's op is changed, "
            "or comes from a newer TensorFlow. Attributes that start with `_` are free.",
     .remedy = "Remove the attribute, or correct its name.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
