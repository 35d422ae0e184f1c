#include "analyzer/loading/RuntimeNeeds.h"
#include "rules/Rule.h"
#include "rules/runtime/Runtime.h"

namespace tftidy::rules {

static std::string adviceOn(llvm::StringRef package) {
  if (package == history::contrib)
    return "it is in tf.contrib, which only TensorFlow 1 has";
  if (package.empty())
    return "the runtime must load its library; if it does, name the op with --runtime-ops";
  return formatMessage("it is in {0}; if the runtime has that, say so with --runtime-ops {0}",
                       package);
}

static void check(RuleContext &context) {
  const Assumptions &assumptions = context.assumptions;
  for (const auto &[op, nodes] : context.get<RuntimeNeeds>().customOps()) {
    if (runtimeHas(op->name, assumptions))
      continue;
    context
        .report(firstReachable(nodes, context), "stock TensorFlow has no op {0}: {1}",
                quote(op->name), adviceOn(history::packageOf(op->name)))
        .about(op->name.str())
        .lowerTo(Severity::Warning, assumptions.targetRelease.empty());
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "paths" op: "GatherTree" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "paths" op: "NoOp" }
)";

constexpr Rule runtimeMissingOp{
    {.name = "runtime-missing-op",
     .severity = Severity::Error,
     .summary = "The model uses an op that no release of TensorFlow has.",
     .why = "Every loader refuses the model unless the op's library was loaded first, even if the "
            "model's own list of ops declares it. The message names the package, for the ops of "
            "`tf.contrib`, Text, Addons, Decision Forests and IO. This is a warning unless "
            "`--target-version` says what the runtime is. TensorFlow 1 counts as having "
            "`tf.contrib`.",
     .remedy = "Build the server with the library, and say so with `--runtime-ops` or "
               "`--op-library`; or export the model without the op.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--target-version 2.15"},
    check,
};

} // namespace tftidy::rules
