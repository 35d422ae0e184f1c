#include "analyzer/order/Execution.h"
#include "analyzer/state/Accesses.h"
#include "rules/signature/Serving.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.isLoadedAsAWhole)
    return;
  const Execution &execution = context.get<Execution>();
  llvm::MapVector<const Step *, llvm::SmallVector<const Access *, 1>> writes;
  for (Accesses::Group group : context.get<Accesses>().in(context.graph.bodies.front())) {
    StateKind kind = group.front().resource->kind;
    if (kind != StateKind::RefVariable && kind != StateKind::ResourceVariable &&
        kind != StateKind::Table)
      continue;
    llvm::SmallPtrSet<const Step *, 2> seen;
    for (const Access &access : group)
      if (const Step *step = execution.in(Execution::Phase::Request, *access.node).step;
          step && isWrite(access.effect) && access.effect != Effect::Unknown &&
          seen.insert(step).second)
        writes[step].push_back(&access);
  }

  for (const auto &[step, accesses] : writes) {
    if (!isForServing(*step, context))
      continue;
    const Access &first = *accesses.front();
    context
        .report(*first.node, "{0} changes {1}{2}, so an answer depends on earlier requests", *step,
                *first.resource,
                accesses.size() > 1 ? formatMessage(" and {0} more", accesses.size() - 1) : "")
        .about(step->name.str())
        .noteOnce(*first.leaf, "{0} {1} it", *first.leaf, verbFor(first.effect));
  }
}

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  meta_info_def { tags: "serve" }
  graph_def {
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "last" op: "VarHandleOp" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "shape" value { shape {} } } }
    node { name: "keep" op: "AssignVariableOp" input: ["last", "x"]
           attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "y" op: "Neg" input: ["x", "^keep"] attr { key: "T" value { type: DT_FLOAT } } }
  }
  signature_def { key: "serve" value { inputs { key: "x" value { name: "x:0" } }
                                       outputs { key: "y" value { name: "y:0" } } } }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  meta_info_def { tags: "serve" }
  graph_def {
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "y" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
  }
  signature_def { key: "serve" value { inputs { key: "x" value { name: "x:0" } }
                                       outputs { key: "y" value { name: "y:0" } } } }
}
)";

constexpr Rule signatureWritesState{
    {.name = "signature-writes-state",
     .severity = Severity::Note,
     .summary = "A signature that serves changes a variable or a table.",
     .why = "Answers then depend on which requests came before and on which replica, concurrent "
            "requests race, and converters cannot freeze the model. A stateful RNN means to do "
            "this; a layer that was exported in training mode does not. Only meta graphs tagged "
            "`serve` are judged, and no signature with `train` in its name.",
     .remedy = "Export with `training=False`, or pass the state in and out of the signature.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
