#include "analyzer/order/Execution.h"
#include "rules/asset/BakedPath.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static llvm::StringRef actionOf(Trait traits) {
  if ((traits & Trait::UsesNetwork) != Trait::None)
    return "uses the network";
  return traits == Trait::ReadsFiles ? "reads files" : "writes files";
}

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  llvm::MapVector<std::pair<const OpDef *, const Step *>, std::vector<const FileUses::FileUse *>>
      alike;
  for (const FileUses::FileUse &use : context.get<FileUses>().all()) {
    bool readsAsset = use.asset && use.traits == Trait::ReadsFiles;
    const Step *step = context.get<Execution>().afterRestore(*use.node).step;
    // A SavedModel often has a second copy of a table's initialiser, which nothing calls.
    bool isSpareInitializer = !step && use.node->body->kind != BodyKind::Graph &&
                              use.node->op->semantics.takes == StateKind::Table;
    if (!readsAsset && !isSpareInitializer && !hasBakedPath(use, context))
      alike[{use.node->op, step}].push_back(&use);
  }

  for (const auto &[key, uses] : alike) {
    auto [op, step] = key;
    const FileUses::FileUse &use = *uses.front();
    // Training reads its data and writes its summaries.
    bool isServed = step && step->kind != Step::Kind::Fetch;
    bool isUsual = use.traits == Trait::ReadsFiles ||
                   op->is(ops::CreateSummaryFileWriter, ops::CreateSummaryDbWriter,
                          ops::CacheDataset, ops::CacheDatasetV2);
    context
        .report(*use.node, "{0} is {1}, which {2}{3}{4}{5}", *use.node, withArticle(op->name),
                actionOf(use.traits), use.path.empty() ? "" : " (" + quote(use.path) + ")",
                step ? formatMessage(" when {0} runs", *step) : "",
                uses.size() > 1 ? formatMessage("; so do {0} more", uses.size() - 1) : "")
        .about(op->name.str() + (isServed ? " " + step->name.str() : ""))
        .lowerTo(Severity::Note, isUsual && !isServed);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "text" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "log" op: "WriteFile" input: "text" input: "text" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "text" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "log" op: "PrintV2" input: "text" }
)";

constexpr Rule runtimeFileAccess{
    {.name = "runtime-file-access",
     .severity = Severity::Warning,
     .summary = "A node reads or writes files or uses the network, beyond the model's own files.",
     .why = "It does so with the rights of the process that runs it, so it fails in a sandbox, and "
            "is how a model from elsewhere can do harm. The saver and the reading of assets do not "
            "count. Reading data and writing summaries is only a note, unless a signature or the "
            "main op does it. Custom ops are not known, so this is no proof that a model is safe.",
     .remedy = "Remove the node, or move the work to the client. If it is meant, suppress the "
               "finding.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
