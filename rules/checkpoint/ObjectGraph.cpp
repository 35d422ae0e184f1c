#include "analyzer/loading/Restores.h"
#include "analyzer/loading/StoredWeights.h"
#include "analyzer/structure/Names.h"
#include "model/MetaGraph.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace tftidy::rules {
namespace {

using model::ObjectGraph;

class Checker {
public:
  Checker(RuleContext &context, const ObjectGraph &objects) : context(context), objects(objects) {
    for (const Body &body : context.graph.bodies)
      functions.insert(body.functionName);
    for (const ObjectGraph::ConcreteFunction &function : objects.concreteFunctions())
      described.insert(function.name);
  }

  /// The first fault, as a predicate of "the object graph"; or "".
  std::string findFault() const {
    for (const ObjectGraph::Object &object : objects.objects())
      if (std::string fault = faultOf(object); !fault.empty())
        return fault;
    for (const ObjectGraph::ConcreteFunction &function : objects.concreteFunctions()) {
      if (!functions.contains(function.name))
        return lacksFunction(function.name);
      for (int capture : function.captures)
        if (!isObject(capture))
          return formatMessage("has function {0} capture object {1}, which it does not have",
                               quote(function.name), capture);
    }
    return faultAgainstCheckpoint();
  }

private:
  bool isObject(int index) const {
    return index >= 0 && std::cmp_less(index, objects.objects().size());
  }

  static std::string lacksFunction(llvm::StringRef name) {
    return formatMessage("names the function {0}, which the library lacks", quote(name));
  }

  std::string faultOf(const ObjectGraph::Object &object) const {
    for (const ObjectGraph::Child &child : object.children)
      if (!isObject(child.object))
        return formatMessage("has {0} name object {1}, which it does not have", quote(child.name),
                             child.object);
    if (object.kind == ObjectGraph::Kind::UserObject && object.name == "trackable_list_wrapper")
      for (const ObjectGraph::Child &child : object.children)
        if (!llvm::all_of(child.name, llvm::isDigit))
          return formatMessage("has a list with the index {0}", quote(child.name));
    for (const std::string &name : object.concreteFunctions) {
      if (!functions.contains(name))
        return lacksFunction(name);
      if (!described.contains(name))
        return formatMessage("names the function {0}, and does not describe it", quote(name));
    }
    if (object.kind == ObjectGraph::Kind::Asset &&
        (object.asset < 0 || std::cmp_greater_equal(object.asset, context.model().assets().size())))
      return formatMessage("names asset {0}, which the model does not have", object.asset);
    if (object.kind == ObjectGraph::Kind::Constant &&
        !context.get<Names>().find(context.graph.bodies.front(), object.name))
      return formatMessage("names the constant {0}, which the graph lacks", quote(object.name));
    return "";
  }

  std::string faultAgainstCheckpoint() const {
    std::optional<model::Weights> &weights = context.get<StoredWeights>().weights;
    // Other rules say why it is missing or cannot be read.
    if (!weights || llvm::errorToBool(weights->checkStored(ObjectGraph::checkpointKey)))
      return "";
    llvm::Expected<std::string> stored = weights->readString(ObjectGraph::checkpointKey);
    if (!stored)
      return "of the checkpoint cannot be read: " + llvm::toString(stored.takeError());
    auto variables = objects.findVariablesIn(*stored);
    if (!variables)
      return "of the checkpoint is malformed";
    // Where the graph's own restore op fails on a key, that is the finding.
    for (const Restores::Restore &restore : context.get<Restores>().all())
      if (!weights->find(restore.key))
        return "";
    for (const auto &[variable, key] : *variables) {
      const Checkpoint::Entry *entry = key ? weights->find(*key) : nullptr;
      if (!key)
        return formatMessage("has the variable {0}, which that of the checkpoint lacks",
                             quote(objects.pathOf(*variable).value_or("")));
      if (entry && !fits(*variable, *entry))
        return !fitsGraph(*key, *entry)
                   ? ""
                   : formatMessage(
                         "has the variable {0} as {1} {2}, but the checkpoint has {3} {4}",
                         quote(objects.pathOf(*variable).value_or("")),
                         tf_type::userNameOfDataType(variable->dtype), toString(variable->shape),
                         tf_type::userNameOfDataType(entry->dtype),
                         toString(llvm::ArrayRef(entry->shape)));
    }
    return "";
  }

  static bool fits(const ObjectGraph::Object &variable, const Checkpoint::Entry &entry) {
    // A part of a sharded variable has the key of the whole.
    return variable.dtype == entry.dtype &&
           (!entry.slices.empty() || areCompatible(variable.shape, llvm::ArrayRef(entry.shape)));
  }

  /// If not, `checkpoint-mismatch` reports it.
  bool fitsGraph(llvm::StringRef key, const Checkpoint::Entry &entry) const {
    return llvm::none_of(context.get<Restores>().all(), [&](const Restores::Restore &restore) {
      return restore.key == key && restore.variable &&
             (!restore.slice.empty() ||
              (restore.dtype && tf_type::dataTypeOf(restore.dtype) != entry.dtype) ||
              !areCompatible(HandleData::declaredBy(*restore.variable).shape,
                             llvm::ArrayRef(entry.shape)));
    });
  }

  RuleContext &context;
  const ObjectGraph &objects;
  llvm::StringSet<> functions;
  llvm::StringSet<> described;
};

void check(RuleContext &context) {
  if (!context.graph.traits.isLoadedAsAWhole || context.model().objectGraph().objects().empty())
    return;
  if (std::string fault = Checker(context, context.model().objectGraph()).findFault();
      !fault.empty())
    context.report(ModelLocation(),
                   "the object graph {0}; tf.saved_model.load refuses the model, though a server "
                   "does not read that part",
                   fault);
}

} // namespace

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def { node { name: "Const" op: "NoOp" } }
  object_graph_def { nodes { children { node_id: 2 local_name: "head" } } nodes {} }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  graph_def { node { name: "Const" op: "NoOp" } }
  object_graph_def { nodes { children { node_id: 1 local_name: "head" } } nodes {} }
}
)";

constexpr Rule checkpointObjectGraph{
    {.name = "checkpoint-object-graph",
     .severity = Severity::Error,
     .summary = "A SavedModel's object graph does not fit its functions, assets or checkpoint.",
     .why = "`tf.saved_model.load` builds the Python objects from it, and fails on one that names "
            "what is not there, or on a variable that the checkpoint has no value for. The C++ "
            "loader ignores it. It usually comes from a script that renames functions, or from "
            "swapping the `variables` folder. Only the first fault is reported.",
     .remedy = "Export the model again.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
