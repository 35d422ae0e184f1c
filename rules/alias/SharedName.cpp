#include "analyzer/state/Resources.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool hasOwnInitializer(const Node *declaration) {
  return llvm::any_of(declaration->outputs.front().uses, [](const Use &use) {
    return use.index == 0 && use.node->op->semantics.effects[0] == Effect::Assign;
  });
}

static void check(RuleContext &context) {
  for (const Resource &resource : context.get<Resources>().all()) {
    if (!resource.isVariable() || resource.declarations.size() < 2)
      continue;
    // Different functions may well reach one variable by its name.
    auto suspects = llvm::filter_to_vector(resource.declarations, [&](const Node *node) {
      return node->isOp() && node->body == resource.declaration().body &&
             (resource.name.empty() || hasOwnInitializer(node));
    });
    // Different dtypes are an error, which another rule reports.
    if (suspects.size() < 2 || !llvm::all_equal(llvm::map_range(suspects, [](const Node *node) {
          return Contents::declaredBy(*node).dtype;
        })))
      continue;
    FindingBuilder finding = context.report(
        *suspects[1],
        "{0} and {1} are one variable, as both have {2}; give each a `shared_name` of its own",
        *suspects[0], *suspects[1],
        resource.name.empty() ? "an empty `shared_name`" : "the name " + quote(resource.name));
    finding.repair(Repair::Kind::SetSharedName, suspects)
        .unsafe("the nodes may be meant to share one variable");
    for (const Node *other : suspects)
      if (other != suspects[1])
        finding.note(*other, "{0} is the same variable", *other);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "mean" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
node { name: "variance" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "mean" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "mean" } } }
node { name: "variance" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "variance" } } }
)";

const Rule aliasSharedName{
    {.name = "alias-shared-name",
     .severity = Severity::Warning,
     .summary = "Nodes that look like separate variables are one variable.",
     .why = "A variable is found by its device, `container` and `shared_name`, not by its node. "
            "Importing two graphs under different scopes does not change a `shared_name`, and for "
            "a `VarHandleOp` the empty name is a name like any other. The last initialiser to run "
            "wins, without a word.",
     .remedy = "Give each variable a `shared_name` of its own.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
