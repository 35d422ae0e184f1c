#include "analyzer/structure/Loader.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  Loader loader(context.graph);
  if (loader.initOps.size() < 2)
    return;
  const Reference &first = *loader.initOps.front();
  FindingBuilder finding =
      context.report(locationOf(first.source, first.node->name),
                     "collection {0} has {1} entries, and a SavedModel can have only one main op; "
                     "group them under one NoOp",
                     quote(first.owner), loader.initOps.size());
  finding.about(first.owner.str());
  for (const Reference *entry : loader.initOps)
    if (entry->node->kind != NodeKind::Missing)
      finding.noteOnce(*entry->node, "{0} is one of them", *entry->node);
}

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def { node { name: "tables" op: "NoOp" } node { name: "locals" op: "NoOp" } }
  collection_def { key: "saved_model_main_op"
                   value { node_list { value: "tables" value: "locals" } } }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def { node { name: "tables" op: "NoOp" } node { name: "locals" op: "NoOp" }
              node { name: "main" op: "NoOp" input: "^tables" input: "^locals" } }
  collection_def { key: "saved_model_main_op" value { node_list { value: "main" } } }
}
)";

constexpr Rule graphSeveralMainOps{
    {.name = "graph-several-main-ops",
     .severity = Severity::Error,
     .summary = "The collection from which a SavedModel's init op is taken has several entries.",
     .why = "The loader runs one init op: that of the `__saved_model_init_op` signature, else that "
            "of the `saved_model_main_op` collection, else that of `legacy_init_op`. It refuses "
            "the model if the collection that it comes to has more than one entry.",
     .remedy = "Group the ops with `tf.group`, and export the group as the main op.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
