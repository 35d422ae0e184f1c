#include "analyzer/state/Origins.h"
#include "rules/Rule.h"

#include <set>

namespace tftidy::rules {

static void checkSaveables(RuleContext &context) {
  llvm::DenseMap<const Node *, unsigned> entries;
  for (const Reference &reference : context.graph.references)
    if (reference.kind == ReferenceKind::CollectionEntry && reference.owner == "saveable_objects" &&
        reference.node->isOp() && ++entries[reference.node] == 2)
      context.report(*reference.node,
                     "two objects are saved under the name {0}, so only one of them is in the "
                     "checkpoint; give each its own name",
                     *reference.node);
}

static void checkSave(RuleContext &context, const Node &save) {
  auto keys = constantStrings(*save.inputs[1].value);
  auto slices = constantStrings(*save.inputs[2].value);
  if (!keys || !slices)
    return;
  std::set<std::pair<llvm::StringRef, llvm::StringRef>> seen;
  for (auto [key, slice] : llvm::zip(*keys, *slices)) {
    if (!seen.emplace(key, slice).second) {
      context.report(save, "{0} writes the key {1} twice, and so fails; give each its own name",
                     save, quote(key));
      return;
    }
  }
}

static void check(RuleContext &context) {
  checkSaveables(context);
  for (const Node *node : context.graph.nodes)
    if (node->has(Trait::Saves) && node->is(ops::SaveV2) && node->inputs.size() > 3)
      checkSave(context, *node);
}

constexpr llvm::StringLiteral bad = R"(
graph_def { node { name: "counts" op: "MutableHashTableV2"
                   attr { key: "key_dtype" value { type: DT_STRING } }
                   attr { key: "value_dtype" value { type: DT_INT64 } } } }
collection_def { key: "saveable_objects" value { node_list { value: "counts" value: "counts" } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def { node { name: "counts" op: "MutableHashTableV2"
                   attr { key: "key_dtype" value { type: DT_STRING } }
                   attr { key: "value_dtype" value { type: DT_INT64 } } } }
collection_def { key: "saveable_objects" value { node_list { value: "counts" } } }
)";

constexpr Rule checkpointDuplicateKey{
    {.name = "checkpoint-duplicate-key",
     .severity = Severity::Warning,
     .summary = "Two objects are saved under one checkpoint key.",
     .why = "Two mutable tables with the default name get one key. The saver then keeps the last "
            "without a word, and the other comes back empty. A save op that lists a key twice "
            "fails when it runs.",
     .remedy = "Give each table a name, and save again.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
