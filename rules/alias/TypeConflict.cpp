#include "analyzer/placement/Colocation.h"
#include "analyzer/state/Accesses.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/CallGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// How two declarations of one resource differ in dtype; "" if they do not.
static std::string differenceOf(const Node &first, const Node &second) {
  mlir::Type one = HandleData::declaredBy(first).dtype;
  mlir::Type other = HandleData::declaredBy(second).dtype;
  if (one && other && one != other)
    return formatMessage("dtypes {0} and {1}", one, other);
  for (llvm::StringRef key : {"key_dtype", "value_dtype"}) {
    one = first.typeAttribute(key);
    other = second.typeAttribute(key);
    if (one && other && one != other)
      return formatMessage("`{0}` {1} and {2}", key, one, other);
  }
  for (llvm::StringRef key : {"component_types", "output_types"})
    if (first.attribute(key) && second.attribute(key) &&
        first.attribute(key) != second.attribute(key))
      return formatMessage("different `{0}`", key);
  return "";
}

/// True if the node gives a ref to an Assign that insists on the declared shape.
static bool hasCheckedAssign(const Node &declaration) {
  return llvm::any_of(declaration.outputs.front().uses, [](const Use &use) {
    return use.index == 0 && use.node->is(ops::Assign) &&
           use.node->boolAttribute("validate_shape") == true;
  });
}

/// True if it reported that the dtypes differ.
static bool checkDeclarations(RuleContext &context, const Resource &resource) {
  const Node &first = resource.declaration();
  auto report = [&](const Node &other, const std::string &difference) {
    const auto &colocation = context.get<Colocation>();
    return context
        .report(other, "{0} and {1} name one {2}, with {3}; rename one, or make them agree", first,
                other, toString(resource.kind), difference)
        .about(subjectOf(resource.declarations))
        .lowerTo(Severity::Warning, other.body != first.body ||
                                        first.outputs.front().uses.empty() ||
                                        other.outputs.front().uses.empty() ||
                                        colocation.deviceOf(first) != colocation.deviceOf(other))
        .note(first, "{0} is declared here", first);
  };
  for (const Node *other : llvm::drop_begin(resource.declarations)) {
    if (std::string difference = differenceOf(first, *other); !difference.empty()) {
      report(*other, difference);
      return true;
    }
  }
  PartialShapeRef shape = HandleData::declaredBy(first).shape;
  for (const Node *other : llvm::drop_begin(resource.declarations)) {
    if (PartialShapeRef otherShape = HandleData::declaredBy(*other).shape;
        resource.isVariable() && !areCompatible(shape, otherShape)) {
      report(*other, formatMessage("shapes {0} and {1}", toString(shape), toString(otherShape)))
          .lowerTo(Severity::Warning, !hasCheckedAssign(first) || !hasCheckedAssign(*other));
      break;
    }
  }
  return false;
}

/// What the access takes the resource for, if that is not what it is; else "".
static std::string mistakeOf(const Access &access, mlir::Type declared) {
  const Resource &resource = *access.resource;
  if (!access.through->isResource())
    return "";
  StateKind wanted = access.leaf->op->semantics.takes;
  bool isMainHandle = access.leaf->inputs.front().value == access.through;
  if (isMainHandle && wanted != StateKind::None && resource.kind != StateKind::Other &&
      resource.kind != wanted)
    return withArticle(toString(wanted));
  mlir::Type used = variableDtypeOf(*access.leaf);
  return used && declared && used != declared
             ? formatMessage("{0}, but it holds {1}", used, declared)
             : "";
}

static void check(RuleContext &context) {
  llvm::DenseSet<const Resource *> reported;
  for (const Resource &resource : context.get<Resources>().all())
    if (resource.declarations.size() > 1 && checkDeclarations(context, resource))
      reported.insert(&resource);

  llvm::DenseSet<const Node *> blamed;
  for (const Body *body : context.get<CallGraph>().calleesFirst()) {
    for (Accesses::Group group : context.get<Accesses>().groupsIn(*body)) {
      const Resource &resource = *group.front().resource;
      if (llvm::none_of(group, [](const Access &access) { return access.through->isResource(); }))
        continue;
      mlir::Type declared = HandleData::declaredBy(resource.declaration()).dtype;
      auto mistaken = llvm::filter_to_vector(
          group, [&](const Access &access) { return !mistakeOf(access, declared).empty(); });
      std::ranges::stable_partition(mistaken, &Access::isCertain);
      for (const Access &access : mistaken) {
        std::string mistake = mistakeOf(access, declared);
        if (blamed.contains(access.leaf) || !reported.insert(&resource).second)
          continue;
        blamed.insert(access.leaf);
        FindingBuilder finding =
            context.report(*access.node, "{0} takes {1} for {2}; correct the op or the declaration",
                           *access.node, resource, mistake);
        finding.about(subjectOf(resource.declarations))
            .lowerTo(Severity::Warning, !access.isCertain)
            .note(resource.declaration(), "{0} is declared here", resource);
        if (!access.isDirect())
          finding.note(*access.leaf, "by way of {0}, in {1}", *access.leaf, *access.leaf->body);
      }
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "rate" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "rate" } } }
node { name: "y" op: "ReadVariableOp" input: "rate"
       attr { key: "dtype" value { type: DT_DOUBLE } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "rate" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "rate" } } }
node { name: "y" op: "ReadVariableOp" input: "rate" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule aliasTypeConflict{
    {.name = "alias-type-conflict",
     .severity = Severity::Error,
     .summary = "One resource is declared or used with types that cannot both be right.",
     .why = "TensorFlow does not compare the declarations of a shared resource when it loads a "
            "graph. The op that comes second fails when it runs, as does an op that takes a "
            "variable for another dtype, or a table for a variable. Different shapes fail only "
            "where an `Assign` checks them. Otherwise, or if it is not certain that both mean one "
            "resource and are used, this is a warning.",
     .remedy = "Give the resources different names, or the same types.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
