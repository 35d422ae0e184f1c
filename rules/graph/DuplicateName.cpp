#include "analyzer/structure/Names.h"
#include "dialects/tfpb/Tfpb.h"
#include "ops/Registry.h"
#include "rules/Rule.h"
#include "tensor/DenseElements.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy::rules {

/// False if they differ for certain. A tensor may be encoded in several ways.
static bool mayBeEqual(mlir::Attribute first, mlir::Attribute second) {
  if (!mlir::isa_and_present<tfpb::TensorAttr>(first) ||
      !mlir::isa_and_present<tfpb::TensorAttr>(second))
    return first == second;
  mlir::Attribute one = asDenseElements(first);
  mlir::Attribute other = asDenseElements(second);
  return !one || !other || one == other;
}

static bool areTwins(const Node &first, const Node &second) {
  auto isSameInput = [](const Input &one, const Input &other) {
    return one.value->node->name == other.value->node->name && one.value->port == other.value->port;
  };
  auto isSameAttribute = [&](const AttrDef &each) {
    return mayBeEqual(first.attribute(each.name), second.attribute(each.name));
  };
  return first.op == second.op && first.device == second.device &&
         std::ranges::equal(first.inputs, second.inputs, isSameInput) &&
         llvm::all_of(first.op->attributes, isSameAttribute);
}

/// TensorFlow accepts two copies of one function (`FunctionDefsEqual` in framework/function.cc).
static bool haveSameNodes(const Body &first, const Body &second, const Names &names) {
  auto isInFirst = [&](const Node *node) {
    const Node *twin = node == second.result ? first.result : names.find(first, node->name);
    return (!node->isOp() && node != second.result) || (twin && areTwins(*twin, *node));
  };
  return first.nodes.size() == second.nodes.size() && llvm::all_of(second.nodes, isInFirst);
}

static void checkFunctions(RuleContext &context) {
  llvm::StringMap<const Body *> functions;
  for (const Body &body : context.graph.bodies) {
    if (body.kind != BodyKind::Function)
      continue;
    const Body &first = *functions.try_emplace(body.functionName, &body).first->second;
    ModelLocation place = locationOf(body.source);
    place.function = body.functionName;
    if (registry::contains(body.functionName))
      context.report(place, "{0} has the name of an op; rename it", body);
    else if (&first != &body && !haveSameNodes(first, body, context.get<Names>()))
      context.report(place, "{0} is defined twice, with different nodes; rename one", body);
  }
}

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  const Names &names = context.get<Names>();
  for (const Node *node : names.repeats())
    context.report(*node, "two nodes are named {0}; rename one", quote(node->name))
        .note(*names.find(*node->body, node->name), "the first is here");
  checkFunctions(context);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "input" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "input" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "image" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "label" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
)";

constexpr Rule graphDuplicateName{
    {.name = "graph-duplicate-name",
     .severity = Severity::Error,
     .summary = "Two nodes, or two different functions, have one name.",
     .why = "TensorFlow refuses the graph. It usually comes from joining two graphs by appending "
            "one list of nodes to the other. A function may not have the name of an op either. In "
            "MLIR a name is only a location, and may repeat.",
     .remedy = "Rename one of them, or import each graph under a scope of its own.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
