#include "rules/asset/BakedPath.h"

#include "analyzer/loading/FileUses.h"
#include "analyzer/order/Execution.h"
#include "rules/Rule.h"

namespace tftidy::rules {

bool hasBakedPath(const FileUses::FileUse &use, RuleContext &context) {
  return use.traits == Trait::ReadsFiles && !use.path.empty() &&
         context.graph.traits.isLoadedAsAWhole && context.get<Execution>().afterRestore(*use.node);
}

static void check(RuleContext &context) {
  for (const FileUses::FileUse &use : context.get<FileUses>().all())
    if (hasBakedPath(use, context))
      context.report(*use.node,
                     "{0} reads {1}, which is not an asset, so {2} fails on a machine that lacks "
                     "that path",
                     *use.node, quote(use.path),
                     *context.get<Execution>().afterRestore(*use.node).step);
}

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def {
    node { name: "path" op: "Const" attr { key: "dtype" value { type: DT_STRING } }
           attr { key: "value" value { tensor { dtype: DT_STRING string_val: "/run7/labels" } } } }
    node { name: "labels" op: "ReadFile" input: "path" }
  }
  collection_def { key: "saved_model_main_op" value { node_list { value: "labels" } } }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def {
    node { name: "path" op: "Const" attr { key: "dtype" value { type: DT_STRING } }
           attr { key: "value" value { tensor { dtype: DT_STRING string_val: "/run7/labels" } } } }
    node { name: "labels" op: "ReadFile" input: "path" }
  }
  collection_def { key: "saved_model_main_op" value { node_list { value: "labels" } } }
  asset_file_def { tensor_info { name: "path:0" } filename: "labels" }
}
)";

constexpr Rule assetBakedPath{
    {.name = "asset-baked-path",
     .severity = Severity::Warning,
     .summary = "A SavedModel reads a file by a path from the machine that exported it.",
     .why = "A file that was not declared as an asset is not copied into the model, and its path "
            "stays as it was. The model loads where it was made, and fails on the server. tf-tidy "
            "does not look whether the path exists.",
     .remedy = "Wrap the path in `tf.saved_model.Asset`, or pass `assets_collection`, and export "
               "again.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
