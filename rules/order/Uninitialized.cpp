#include "analyzer/order/Initialization.h"
#include "model/MetaGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static llvm::StringRef adviceOn(const Initialization::Unset &unset, RuleContext &context) {
  const Resource &resource = *unset.use.resource;
  if (resource.kind == StateKind::Queue)
    return "nothing that runs fills, so it waits for ever; take the input from a placeholder";
  if (resource.kind == StateKind::Iterator)
    return "nothing that runs initialises; take the input from a placeholder";
  if (resource.isVariable() && !context.model().objectGraph().objects().empty())
    return "a server never sets, as the model does not track it; export a Keras 3 model with "
           "`model.export()`, and not with `tf.saved_model.save`";
  if (unset.idleSetter)
    return "loading the model neither restores nor initialises; run its initialiser from the main "
           "op";
  return "nothing in the model initialises; freeze the graph, or keep its initialiser or saver";
}

static void check(RuleContext &context) {
  for (const Initialization::Unset &unset : context.get<Initialization>().unset()) {
    if (unset.setNamesake)
      continue; // That is `alias-different-resource`.
    const Node &user = *unset.use.node;
    const Resource &resource = *unset.use.resource;
    FindingBuilder finding =
        context.report(user, "{0} uses {1}, which {2}", user, resource, adviceOn(unset, context));
    finding.about(subjectOf(resource.declarations))
        .lowerTo(Severity::Warning, !unset.isFetched)
        .note(resource.declaration(), "{0} is declared here", resource);
    if (unset.idleSetter)
      finding.note(*unset.idleSetter, "{0} would set it, but is not run", *unset.idleSetter);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "w" attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "w" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "init" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule orderUninitialized{
    {.name = "order-uninitialized",
     .severity = Severity::Error,
     .summary = "A variable, table, iterator or queue is used, and nothing sets it.",
     .why = "The use fails when it runs. Typical causes are an inference graph that was cut out "
            "without freezing, and a SavedModel with a local variable or a table but no main op. A "
            "file cannot show whether its user will add a `Saver`, so this is an error only if the "
            "`--fetch` step, or a signature or the main op of a meta graph tagged `serve`, is sure "
            "to make the use. It is otherwise a warning, for variables and tables alone. Servers "
            "are stricter than `tf.saved_model.load`, which initialises the tables of a model with "
            "no main op, and finds the variables of Keras 3. MLIR is a fragment "
            "whose state is set elsewhere, so the rule is silent there.",
     .remedy = "Freeze the graph, keep its initialisers and its saver, or export the initialiser "
               "as the main op.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--fetch y"},
    check,
};

} // namespace tftidy::rules
