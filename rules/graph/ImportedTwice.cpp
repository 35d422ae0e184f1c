#include "analyzer/structure/Loader.h"
#include "analyzer/structure/Names.h"
#include "model/MetaGraph.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  llvm::StringSet<> listed;
  std::vector<llvm::StringRef> repeated;
  for (const model::SavedVariable &variable : context.model().savedVariables())
    if (!listed.insert(variable.node).second)
      repeated.emplace_back(variable.node);
  const Node *node =
      repeated.empty() ? nullptr
                       : context.get<Names>().find(context.graph.bodies.front(), repeated.front());
  if (!node)
    return;
  bool hasSaver = Loader(context.graph).restoreOp != nullptr;
  context
      .report(*node,
              "collection 'variables' lists {0}{1} twice, as when a meta graph is imported twice; "
              "Python cannot make a saver for it",
              *node, repeated.size() > 1 ? formatMessage(" and {0} more", repeated.size() - 1) : "")
      .about("variables")
      .lowerTo(Severity::Warning, hasSaver);
}

constexpr llvm::StringLiteral bad = R"(
graph_def {
  node { name: "w" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "shape" value { shape {} } } }
  node { name: "i" op: "NoOp" } }
# variable_name: "w:0" initializer_name: "i" snapshot_name: "w:0"
collection_def { key: "variables" value { bytes_list { value: "\n\003w:0\022\001i\032\003w:0"
                                                       value: "\n\003w:0\022\001i\032\003w:0" } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def {
  node { name: "w" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "shape" value { shape {} } } }
  node { name: "i" op: "NoOp" } }
# variable_name: "w:0" initializer_name: "i" snapshot_name: "w:0"
collection_def { key: "variables" value { bytes_list { value: "\n\003w:0\022\001i\032\003w:0" } } }
)";

constexpr Rule graphImportedTwice{
    {.name = "graph-imported-twice",
     .severity = Severity::Error,
     .summary = "The `variables` collection lists a variable twice.",
     .why = "Importing a meta graph into a graph that already has it renames the new nodes, and "
            "lists the old ones again. The second copy is then never restored, and "
            "`import_meta_graph` fails when it makes a saver. This is a warning if the model has a "
            "saver of its own.",
     .remedy = "Import it once, into an empty graph, and export again.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
