#include "analyzer/loading/Restores.h"
#include "analyzer/order/Execution.h"
#include "analyzer/state/Accesses.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.isLoadedAsAWhole)
    return;
  const Execution &execution = context.get<Execution>();
  std::vector<const Access *> resets;
  llvm::DenseSet<const Resource *> seen;
  for (const Restores::Restore &restore : context.get<Restores>().all()) {
    const Resource *variable =
        restore.variable ? context.get<Resources>().declaredBy(*restore.variable) : nullptr;
    if (!variable || !seen.insert(variable).second)
      continue;
    Accesses::Group group = context.get<Accesses>().to(*variable, context.graph.bodies.front());
    const Access *reset = llvm::find_if(group, [&](const Access &access) {
      return access.effect == Effect::Assign && access.isCertain &&
             execution.in(Execution::Phase::Initialise, *access.node).isSure &&
             !execution.in(Execution::Phase::Restore, *access.node);
    });
    if (reset != group.end())
      resets.push_back(reset);
  }
  if (resets.empty())
    return;
  const Access &first = *resets.front();
  context
      .report(*first.node,
              "the main op sets {0}{1} after the checkpoint is restored, so the trained values are "
              "lost; initialise only tables and local variables there",
              *first.resource,
              resets.size() > 1 ? formatMessage(" and {0} more", resets.size() - 1) : "")
      .about("main op")
      .note(first.resource->declaration(), "{0} is declared here", *first.resource);
}

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def {
    node { name: "w" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "shape" value { shape {} } } }
    node { name: "zero" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "value" value { tensor { dtype: DT_FLOAT } } } }
    node { name: "i" op: "Assign" input: ["w", "zero"] attr { key: "T" value { type: DT_FLOAT } } }
  }
  # variable_name: "w:0" initializer_name: "i" snapshot_name: "w:0"
  collection_def { key: "variables" value { bytes_list { value: "\n\003w:0\022\001i\032\003w:0" } } }
  collection_def { key: "saved_model_main_op" value { node_list { value: "i" } } }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def {
    node { name: "w" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "shape" value { shape {} } } }
    node { name: "zero" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "value" value { tensor { dtype: DT_FLOAT } } } }
    node { name: "i" op: "Assign" input: ["w", "zero"] attr { key: "T" value { type: DT_FLOAT } } }
  }
  # variable_name: "w:0" initializer_name: "i" snapshot_name: "w:0"
  collection_def { key: "variables" value { bytes_list { value: "\n\003w:0\022\001i\032\003w:0" } } }
}
)";

constexpr Rule orderInitOverwritesRestore{
    {.name = "order-init-overwrites-restore",
     .severity = Severity::Warning,
     .summary = "A SavedModel's main op resets variables that were just restored.",
     .why = "Each loader runs the main op after it restores the checkpoint. With "
            "`global_variables_initializer` in it, the model serves untrained weights without a "
            "word.",
     .remedy = "Export with a main op of `tables_initializer` and `local_variables_initializer`.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
