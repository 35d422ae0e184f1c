#include "analyzer/state/Accesses.h"
#include "analyzer/state/Resources.h"
#include "analyzer/state/Shapes.h"
#include "rules/shape/FaultReport.h"

namespace tftidy::rules {

static PartialShapeRef wantedShape(const Access &access, const Shapes &shapes,
                                   const Resources &resources) {
  if (access.through->isRef())
    return access.leaf->boolAttribute("validate_shape") == false ? std::nullopt
                                                                 : shapes.of(*access.through);
  // Declarations that disagree are another rule's finding, so ask only the one in use.
  const Resource &resource = *access.resource;
  bool isDirect = resources.declaredBy(*access.through->node) == &resource;
  if (!isDirect && resource.declarations.size() > 1)
    return std::nullopt;
  return HandleData::declaredBy(isDirect ? *access.through->node : resource.declaration()).shape;
}

static bool isRefused(const ShapeFaults::Entry *entry) {
  return entry && entry->outcome == ShapeFaults::Outcome::Refused;
}

static void check(RuleContext &context) {
  const auto &faults = context.get<ShapeFaults>();
  llvm::DenseSet<const Node *> reported;
  for (const Body &body : context.graph.bodies) {
    for (Accesses::Group group : context.get<Accesses>().groupsIn(body)) {
      for (const Access &access : group) {
        if (!isWrite(access.effect) || !assignsWholeValue(*access.leaf) ||
            (!access.isDirect() && access.resource->scope == Resource::Scope::Argument))
          continue;
        const Shapes &shapes = context.get<Shapes>();
        const Value &value = *access.leaf->inputs[1].value;
        PartialShapeRef wanted = wantedShape(access, shapes, context.get<Resources>());
        if (areCompatible(wanted, shapes.of(value)))
          continue;
        reported.insert(access.leaf);
        context
            .report(*access.node,
                    "{0} gives {1}, of shape {2}, a value of shape {3}; correct one of the shapes",
                    *access.node, *access.resource, toString(wanted), toString(shapes.of(value)))
            .lowerTo(Severity::Warning, (!access.isDirect() || !access.isCertain) &&
                                            !isRefused(faults.at(*access.leaf)))
            .note(access.resource->declaration(), "{0} is declared here", *access.resource)
            .note(*value.node, "the value is {0}", value);
      }
    }
  }
  // These show only with the shapes of a call, or of what a ref was last given.
  reportFaults(context, [&](const NodeFault &found) {
    return assignsWholeValue(*found.node) && !reported.contains(found.node);
  });
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 3 } } } } }
node { name: "x" op: "Placeholder"
       attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 4 } } } } }
node { name: "set" op: "Assign" input: "w" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 3 } } } } }
node { name: "x" op: "Placeholder"
       attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 3 } } } } }
node { name: "set" op: "Assign" input: "w" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule refShapeMismatch{
    {.name = "ref-shape-mismatch",
     .severity = Severity::Error,
     .summary = "A variable is given a value of another shape.",
     .why =
         "Python refuses to import the graph, and elsewhere the op fails when it runs. A plain "
         "`Assign` with `validate_shape` off may change the shape. If the assignment is inside a "
         "function that TensorFlow's importer does not look into, this is a warning.",
     .remedy = "Correct the variable's `shape` or the value. If the shape is meant to change, "
               "leave it unknown.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
