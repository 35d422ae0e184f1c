#include "analyzer/structure/Names.h"
#include "model/MetaGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// Python looks for the read behind a snapshot along first inputs.
static bool leadsToRead(const Node *node) {
  constexpr int longestWalk = 64;
  for (int step = 0; step < longestWalk && node->isOp() && !node->is(ops::ReadVariableOp); ++step) {
    if (node->inputs.empty())
      return false;
    node = node->inputs.front().value->node;
  }
  return true;
}

/// The end of a sentence about why Python cannot make a variable of the entry, or "" if it can. As
/// `_init_from_proto` in python/ops/resource_variable_ops.py and ref_variable.py.
static std::string faultOf(const model::VariableEntry &entry, const Node &node,
                           const Names &names) {
  if (entry.isResource && node.op->semantics.makes == StateKind::RefVariable)
    return "says that it is a resource variable, but it is a ref";
  if (entry.isResource && !node.op->findAttribute("shape"))
    return "says that it is a resource variable, but it is " + withArticle(node.op->name);
  if (entry.initializer.empty())
    return "names no initialiser for it";
  if (entry.snapshot.empty())
    return entry.isResource && names.find(*node.body, entry.node + "/Read/ReadVariableOp")
               ? ""
               : "names no snapshot of it";
  const Node *snapshot = names.find(*node.body, entry.snapshot);
  return entry.isResource && snapshot && !leadsToRead(snapshot)
             ? formatMessage("has {0} as its snapshot, which does not read it", *snapshot)
             : "";
}

static void check(RuleContext &context) {
  if (!context.graph.traits.namesAreKeys)
    return;
  bool hasSaver = llvm::any_of(context.graph.references, [](const Reference &reference) {
    return reference.kind == ReferenceKind::SaverRestore;
  });
  llvm::DenseSet<const Node *> reported;
  for (const model::VariableEntry &entry : context.model().variableEntries()) {
    const Names &names = context.get<Names>();
    const Node *node = names.find(context.graph.bodies.front(), entry.node);
    if (!node || !node->isOp() || node->op->origin != OpDef::Origin::Registry)
      continue;
    std::string fault = faultOf(entry, *node, names);
    bool isRefused = !fault.empty();
    // Python takes such an entry, but cannot make a saver for it, as it does if there is none.
    if (!isRefused && !entry.isResource && node->op->semantics.makes != StateKind::RefVariable) {
      isRefused = !hasSaver && entry.collection == "variables";
      if (isRefused || node->op->semantics.makes == StateKind::ResourceVariable)
        fault = "says that it is a ref variable, but it is " + withArticle(node->op->name);
    }
    if (!fault.empty() && reported.insert(node).second)
      context
          .report(*node, "collection {0} lists {1} and {2}", quote(entry.collection), *node, fault)
          .lowerTo(Severity::Warning, !isRefused);
  }
}

constexpr llvm::StringLiteral bad = R"(
graph_def {
  node { name: "w" op: "VarHandleOp" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "shape" value { shape {} } } }
  node { name: "r" op: "ReadVariableOp" input: "w" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "i" op: "NoOp" } }
# variable_name: "w:0" initializer_name: "i" snapshot_name: "r:0"
collection_def { key: "variables" value { bytes_list { value: "\n\003w:0\022\001i\032\003r:0" } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def {
  node { name: "w" op: "VarHandleOp" attr { key: "dtype" value { type: DT_FLOAT } }
         attr { key: "shape" value { shape {} } } }
  node { name: "r" op: "ReadVariableOp" input: "w" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "i" op: "NoOp" } }
# variable_name: "w:0" initializer_name: "i" snapshot_name: "r:0" is_resource: true
collection_def { key: "variables"
                 value { bytes_list { value: "\n\003w:0\022\001i\032\003r:0(\001" } } }
)";

constexpr Rule graphVariableDefMismatch{
    {.name = "graph-variable-def-mismatch",
     .severity = Severity::Error,
     .summary = "A collection describes a variable as something that its node is not.",
     .why = "`import_meta_graph` makes a Python variable of each entry, and fails on one that does "
            "not fit. It usually comes from a script that changes a variable's op and not its "
            "`VariableDef`. A handle that is listed as a ref is a warning if the model has a "
            "saver: it then imports, and Python's variable does not work.",
     .remedy = "Set `is_resource` and `snapshot_name` to match. `tf-tidy fix` keeps them in step "
               "when it migrates a variable.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
