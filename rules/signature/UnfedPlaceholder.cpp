#include "analyzer/order/Execution.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const auto &[placeholder, step, user] : context.get<Execution>().unfed()) {
    bool isSignature = step->kind == Step::Kind::Signature;
    // Whoever restores a meta graph, or calls its signature, has the session and can feed more.
    bool isSure = user && context.graph.traits.isLoadedAsAWhole;
    FindingBuilder finding = context.report(
        *placeholder, "{0} needs the placeholder {1}, which {2}", *step, *placeholder,
        isSignature ? "is not one of its inputs; add it, or give it a default"
                    : "no loader feeds; make it a constant");
    finding.lowerTo(Severity::Warning, !isSure);
    if (user)
      finding.noteOnce(*user, "{0} takes it", *user);
  }
}

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def {
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "y" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
  }
  signature_def { key: "serve" value { outputs { key: "y" value { name: "y:0" } } } }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def {
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "y" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
  }
  signature_def { key: "serve" value { inputs { key: "x" value { name: "x:0" } }
                                       outputs { key: "y" value { name: "y:0" } } } }
}
)";

constexpr Rule signatureUnfedPlaceholder{
    {.name = "signature-unfed-placeholder",
     .severity = Severity::Error,
     .summary = "A signature or the main op needs a placeholder that it is not given.",
     .why = "A server feeds only a signature's inputs, and a loader only the paths of the assets, "
            "so each request fails, or loading does. It is often `keep_prob` or `is_training`. "
            "This is a warning outside a SavedModel, and where only the placeholder's shape is "
            "used, or only in one branch, as the optimiser may remove that use.",
     .remedy = "Add the placeholder to the signature, or replace it with a constant.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
