#include "analyzer/order/Execution.h"
#include "analyzer/structure/CallGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  std::vector<const Node *> others;
  for (const Node *node : context.graph.nodes) {
    if (!node->has(Trait::CallsPython))
      continue;
    Execution::Run run = context.get<Execution>().afterRestore(*node);
    if (run)
      context
          .report(*node, "{0} runs {1}, a Python function that the file does not hold", *run.step,
                  *node)
          .lowerTo(Severity::Warning, !run.isSure || run.step->kind == Step::Kind::Fetch);
    else if (context.get<CallGraph>().isReachable(*node->body))
      others.push_back(node);
  }
  if (others.empty())
    return;
  context
      .report(*others.front(), "{0} calls a Python function that the file does not hold{1}",
              *others.front(),
              others.size() > 1 ? formatMessage(", as do {0} more", others.size() - 1) : "")
      .about("unserved")
      .lowerTo(context.graph.traits.isLoadedAsAWhole ? Severity::Note : Severity::Warning);
}

constexpr llvm::StringLiteral bad = R"(
graph_def {
  node { name: "y" op: "PyFunc" attr { key: "token" value { s: "pyfunc_0" } }
         attr { key: "Tin" value { list {} } }
         attr { key: "Tout" value { list { type: DT_FLOAT } } } }
}
signature_def { key: "serve" value { outputs { key: "y" value { name: "y:0" } } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def {
  node { name: "y" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "value" value { tensor { dtype: DT_FLOAT } } } }
}
signature_def { key: "serve" value { outputs { key: "y" value { name: "y:0" } } } }
)";

constexpr Rule runtimePythonCallback{
    {.name = "runtime-python-callback",
     .severity = Severity::Error,
     .summary = "A node calls a Python function, which only the exporting process has.",
     .why = "`tf.py_function`, `tf.numpy_function` and `Dataset.from_generator` save a token, and "
            "not the code. Every other process fails when the node runs. This is an error if a "
            "signature or the main op is sure to run it, a note in a SavedModel that never does, "
            "and otherwise a warning.",
     .remedy = "Write the function with TensorFlow's ops, or move it to the client.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
