#include "analyzer/state/Resources.h"
#include "analyzer/state/Shapes.h"
#include "dialects/tfpb/Tfpb.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static const Node *initializerOf(const Node &declaration) {
  for (const Use &use : declaration.outputs.front().uses)
    if (use.index == 0 && use.node->op->semantics.effects[0] == Effect::Assign)
      return use.node;
  return nullptr;
}

static bool areDifferentConstants(const Input &first, const Input &second) {
  const Node &one = *first.value->node;
  const Node &other = *second.value->node;
  if (one.role() != Role::Constant || other.role() != Role::Constant)
    return false;
  auto tensor = one.attribute<tfpb::TensorAttr>("value");
  auto otherTensor = other.attribute<tfpb::TensorAttr>("value");
  return tensor && otherTensor ? tensor.getEncoded() != otherTensor.getEncoded()
                               : one.attribute("value") != other.attribute("value");
}

/// Python gives one name to the tables that it fills from one file, and that is harmless.
static bool areFilledDifferently(const Node &first, const Node &second) {
  const Node *one = initializerOf(first);
  const Node *other = initializerOf(second);
  return one && other && llvm::any_of(llvm::zip(one->inputs, other->inputs), [](auto inputs) {
           return std::apply(areDifferentConstants, inputs);
         });
}

/// If they do not, another rule reports them.
static bool agreeInType(const Node &first, const Node &second) {
  HandleData one = HandleData::declaredBy(first);
  HandleData other = HandleData::declaredBy(second);
  return one.dtype == other.dtype && areCompatible(one.shape, other.shape) &&
         first.attribute("key_dtype") == second.attribute("key_dtype") &&
         first.attribute("value_dtype") == second.attribute("value_dtype");
}

static void useOwnName(NodeEdit &node, mlir::Builder &builder) {
  node.attributes.set("shared_name", builder.getStringAttr(*node.name));
}

static void check(RuleContext &context) {
  for (const Resource &resource : context.get<Resources>().all()) {
    if (resource.declarations.size() < 2 ||
        (!resource.isVariable() && !resource.isImmutableTable()))
      continue;
    // Different functions may well reach one variable by its name.
    auto suspects = llvm::filter_to_vector(resource.declarations, [&](const Node *node) {
      return node->isOp() && node->body == resource.declaration().body &&
             (resource.name.empty() || initializerOf(*node));
    });
    auto agrees = [&](const Node *node) { return agreeInType(*suspects[0], *node); };
    auto differs = [&](const Node *node) { return areFilledDifferently(*suspects[0], *node); };
    if (suspects.size() < 2 || !llvm::all_of(suspects, agrees) ||
        (!resource.isVariable() && llvm::none_of(suspects, differs)))
      continue;
    FindingBuilder finding = context.report(
        *suspects[1],
        "{0} and {1} are one {3}, as both have {2}; give each a `shared_name` of its own",
        *suspects[0], *suspects[1],
        resource.name.empty() ? "an empty `shared_name`" : "the name " + quote(resource.name),
        toString(resource.kind));
    finding.about(subjectOf(suspects))
        .fix("give each node its own name as its `shared_name`", suspects, editEach(useOwnName))
        .unfixable("the nodes have no names of their own",
                   llvm::any_of(suspects, [](const Node *node) { return !node->hasName; }))
        .unsafe("the nodes may be meant to share one variable");
    for (const Node *other : suspects)
      if (other != suspects[1])
        finding.note(*other, "{0} is the same {1}", *other, toString(resource.kind));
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

constexpr Rule aliasSharedName{
    {.name = "alias-shared-name",
     .severity = Severity::Warning,
     .summary = "Nodes that look like separate variables are one variable.",
     .why = "A variable is found by its device, `container` and `shared_name`, not by its node. "
            "Importing two graphs under different scopes does not change a `shared_name`, and for "
            "a `VarHandleOp` the empty name is a name like any other. The last initialiser to run "
            "wins, without a word. Tables that share a name are reported if they are filled from "
            "different constants, as the second initialiser then fails.",
     .remedy = "Give each variable a `shared_name` of its own.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
