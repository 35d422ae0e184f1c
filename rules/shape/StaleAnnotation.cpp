#include "analyzer/shapes/StatedShapes.h"
#include "fixer/Edits.h"
#include "rules/shape/FaultReport.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

using Group = llvm::SmallVector<const StaleAnnotation *, 1>;

/// An unknown shape is one that every release accepts.
static Edit forgetShapes(const Group &group) {
  auto ports = llvm::map_to_vector(group, [](const StaleAnnotation *each) { return each->ports; });
  return [ports = std::move(ports)](const EditContext &context) {
    mlir::Builder &builder = context.patch.builder;
    mlir::Attribute unknown = tf_type::ShapeAttr::unknown(builder.getContext());
    for (auto [node, stale] : llvm::zip_equal(context.nodes, ports)) {
      mlir::NamedAttrList &attributes = context.patch.edit(*node).attributes;
      auto stated = mlir::dyn_cast_if_present<mlir::ArrayAttr>(attributes.get(outputShapesKey));
      if (!stated)
        continue;
      llvm::SmallVector<mlir::Attribute> shapes(stated.getValue());
      shapes.resize(std::max(shapes.size(), node->outputs.size()), unknown);
      for (unsigned port : stale)
        shapes[port] = unknown;
      attributes.set(outputShapesKey, builder.getArrayAttr(shapes));
    }
  };
}

static void report(RuleContext &context, const Group &group) {
  const StaleAnnotation &first = *group.front();
  const Node &node = *first.node;
  FindingBuilder finding =
      first.ports.empty()
          ? context.report(node, "{0} has {1}, but its '_output_shapes' lists fewer", node,
                           pluralize(node.outputs.size(), "output"))
          : context.report(node,
                           "the '_output_shapes' of {0} says that {1} has shape {2}, but it "
                           "has shape {3}",
                           node, node.outputs[first.ports.front()], toString(first.stated),
                           toString(first.inferred));
  // TensorFlow 1 infers what it wrote for the outputs that this op only reserves.
  finding.lowerTo(Severity::Warning, context.assumptions.targetRelease.getMajor() == 1 &&
                                         node.is(ops::FusedBatchNormGrad, ops::FusedBatchNormGradV2,
                                                 ops::FusedBatchNormGradV3));
  if (first.origin && first.origin.value->node != &node)
    noteOrigin(finding, "that", first.origin);
  if (group.size() > 1)
    finding.note(*group[1]->node, "it is stale for the same reason on {0}, starting with {1}",
                 pluralize(group.size() - 1, "more node"), *group[1]->node);
  finding.fix("leave the stale shapes unknown",
              llvm::map_to_vector(group, [](const StaleAnnotation *each) { return each->node; }),
              forgetShapes(group));
}

static void check(RuleContext &context) {
  const auto &faults = context.get<ShapeFaults>();
  // Where an edit broke the graph, the annotations that it left behind are no second finding.
  llvm::DenseSet<const Value *> blamed;
  for (const ShapeFaults::Entry &entry : faults.all())
    for (const NodeFault::Trace &trace : entry.fault->traces)
      if (trace.origin && entry.outcome == ShapeFaults::Outcome::Refused)
        blamed.insert(trace.origin.value);

  llvm::MapVector<const Node *, Group> byCause;
  for (const StaleAnnotation &stale : faults.staleAnnotations())
    if (!blamed.contains(stale.origin.value))
      byCause[stale.origin ? stale.origin.value->node : stale.node].push_back(&stale);
  for (const auto &[cause, group] : byCause)
    report(context, group);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 1 } dim { size: 16 } } } } }
node { name: "y" op: "Relu" input: "x" attr { key: "T" value { type: DT_FLOAT } }
       attr { key: "_output_shapes"
              value { list { shape { dim { size: 1 } dim { size: 8 } } } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 1 } dim { size: 16 } } } } }
node { name: "y" op: "Relu" input: "x" attr { key: "T" value { type: DT_FLOAT } }
       attr { key: "_output_shapes"
              value { list { shape { dim { size: 1 } dim { size: 16 } } } } } }
)";

constexpr Rule shapeStaleAnnotation{
    {.name = "shape-stale-annotation",
     .severity = Severity::Error,
     .summary = "The `_output_shapes` of a node are not the shapes that it has.",
     .why = "TensorFlow refuses to import a node whose `_output_shapes` disagree with what it "
            "infers, or are too few. They go stale when an input is resized. TensorFlow 1 also "
            "recorded shapes for `FusedBatchNormGrad` that TensorFlow 2 refuses.",
     .remedy = "Leave those shapes unknown, so that TensorFlow infers them. They take no part in "
               "running the graph, so the fix is safe.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
