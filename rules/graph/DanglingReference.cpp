#include "fixer/Edits.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static std::string formatOwner(const Reference &reference) {
  switch (reference.kind) {
  case ReferenceKind::SignatureInput:
  case ReferenceKind::SignatureOutput:
    return "signature " + quote(reference.owner);
  case ReferenceKind::SaverFilename:
  case ReferenceKind::SaverSave:
  case ReferenceKind::SaverRestore:
    return "the saver";
  case ReferenceKind::Asset:
    return "asset " + quote(reference.owner);
  case ReferenceKind::CollectionEntry:
  case ReferenceKind::CollectionField:
    return "collection " + quote(reference.owner);
  }
  llvm_unreachable("unknown kind of reference");
}

static void removeEntries(const EditContext &context) {
  for (const Reference &reference : context.patch.graph.references)
    if (reference.node == context.nodes.front())
      context.patch.redirect(reference, std::nullopt);
}

static void check(RuleContext &context) {
  llvm::MapVector<const Node *, const Reference *> firstByTarget;
  llvm::DenseSet<const Node *> needed;
  for (const Reference &reference : context.graph.references) {
    if (reference.node->kind != NodeKind::Missing)
      continue;
    firstByTarget.try_emplace(reference.node, &reference);
    if (reference.kind != ReferenceKind::CollectionEntry)
      needed.insert(reference.node);
  }

  for (auto [missing, reference] : firstByTarget) {
    std::string suggestion = context.suggestNode(*missing->body, missing->name);
    context
        .report(locationOf(reference->source, missing->name),
                "{0} names {1}, which is not in the graph{2}", formatOwner(*reference),
                quote(reference->text),
                suggestion.empty() ? "; remove the entry, or restore the node" : suggestion)
        .fix("remove the entry", missing, removeEntries)
        .unfixable("only an entry of a list of nodes can be removed", needed.contains(missing))
        .unsafe("the node may only have been renamed", !suggestion.empty());
  }
}

constexpr llvm::StringLiteral bad = R"(
graph_def { node { name: "train" op: "NoOp" } }
collection_def { key: "train_op" value { node_list { value: "train" } } }
collection_def { key: "summaries" value { node_list { value: "loss_summary:0" } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def { node { name: "train" op: "NoOp" } }
collection_def { key: "train_op" value { node_list { value: "train" } } }
)";

constexpr Rule graphDanglingReference{
    {.name = "graph-dangling-reference",
     .severity = Severity::Error,
     .summary =
         "A collection, a signature or the saver names a node or tensor that is not in the graph.",
     .why = "`import_meta_graph` refuses a collection with such an entry, and a signature or saver "
            "with one fails when it is used. It usually comes from deleting nodes, such as "
            "summaries, from the graph of a MetaGraphDef and not from the rest of it.",
     .remedy = "Remove the entry, or point it at the node that took the old one's place.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
