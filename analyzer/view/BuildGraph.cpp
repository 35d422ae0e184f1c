#include "analyzer/view/BuildGraph.h"

#include "analyzer/view/BodyBuilder.h"
#include "analyzer/view/Prefetched.h"
#include "dialects/tfpb/Tfpb.h"

#include <numeric>

namespace tftidy {
namespace {

using syntax::Form;

/// The `tf.versions` dictionary of an MLIR module.
tf_type::VersionAttr versionsOf(mlir::ModuleOp module) {
  auto dictionary = module->getAttrOfType<mlir::DictionaryAttr>("tf.versions");
  if (!dictionary)
    return nullptr;
  auto number = [](mlir::Attribute attribute) {
    auto integer = mlir::dyn_cast_if_present<mlir::IntegerAttr>(attribute);
    return integer ? static_cast<std::int32_t>(integer.getValue().sextOrTrunc(32).getSExtValue())
                   : 0;
  };
  llvm::SmallVector<std::int32_t> badConsumers;
  if (auto list = dictionary.getAs<mlir::ArrayAttr>("bad_consumers"))
    badConsumers = llvm::map_to_vector(list, number);
  return tf_type::VersionAttr::get(module.getContext(), number(dictionary.get("producer")),
                                   number(dictionary.get("min_consumer")), badConsumers);
}

class GraphBuilder {
public:
  GraphBuilder(Graph &graph, OpTable &ops) : graph(graph), state(graph, ops) {}

  void build(mlir::ModuleOp module) {
    graph.versions = versionsOf(module);
    graph.versionsSource = module;
    addModule(module);
    for (const GraphBuildState::PendingCall &call : state.calls)
      bindCall(call);
    addUses();
  }

private:
  void addModule(mlir::Operation *module) {
    bool hasLooseOps = false;
    for (mlir::Operation &op : module->getRegion(0).front()) {
      Form form = state.formOf(&op);
      if (form == Form::Module || form == Form::Function)
        symbols.try_emplace({module, syntax::symbolNameOf(&op)}, &op);
      if (form == Form::Module)
        addModule(&op);
      else if (form == Form::Graph)
        addGraph(&op);
      else if (form == Form::Function)
        addFunction(&op);
      else
        hasLooseOps |= form != Form::Ignored;
    }
    if (hasLooseOps)
      addGraph(module);
  }

  void addGraph(mlir::Operation *op) {
    auto versions = op->getAttrOfType<tf_type::VersionAttr>("version");
    if (auto flat = mlir::dyn_cast<tfpb::GraphOp>(op)) {
      graph.traits = {.namesAreKeys = true,
                      .attributesAreComplete = true,
                      .stateIsSetOutside = false,
                      .isLoadedAsAWhole = flat.getIsSavedModel()};
      // Python builds every function that an object graph holds.
      functionsAreEntries = flat.getHasObjectGraph();
    }
    if (versions) {
      graph.versions = versions;
      graph.versionsSource = op;
    }
    Body &body = state.addBody(BodyKind::Graph, op);
    body.isEntry = true;
    BodyBuilder(body, state).build(op->getRegion(0));
  }

  void addFunction(mlir::Operation *op) {
    if (op->hasAttr("tf.graph_def"))
      return addGraph(op);
    Body &body = state.addBody(BodyKind::Function, op);
    auto flat = mlir::dyn_cast<tfpb::FunctionOp>(op);
    body.functionName = syntax::symbolNameOf(op);
    body.isEntry = functionsAreEntries;
    body.isGeneric = flat ? flat.getIsGeneric() : op->hasAttr("generic");
    bodies[op] = &body;
    BodyBuilder(body, state).build(op->getRegion(0));
  }

  const Body *findFunction(const Node &caller, mlir::SymbolRefAttr symbol) const {
    mlir::Operation *found = caller.source->getParentOfType<mlir::ModuleOp>();
    found = symbols.lookup({found, symbol.getRootReference().getValue()});
    for (mlir::FlatSymbolRefAttr nested : symbol.getNestedReferences())
      found = symbols.lookup({found, nested.getValue()});
    return bodies.lookup(found);
  }

  void bindCall(const GraphBuildState::PendingCall &call) {
    llvm::SmallVector<Callee, 2> callees = call.regions;
    if (callees.empty())
      for (auto [callee, symbol] : namedCallees(*call.node)) {
        callee.body = findFunction(*call.node, symbol);
        callees.push_back(callee);
      }
    call.node->call = makeCall(*call.node, call.operandCount, callees, graph.storage);
  }

  void addUses() {
    std::vector<std::uint32_t> next(graph.valueCount + 1);
    for (const Node *node : prefetchedWithEdges(graph.nodes))
      for (const Input &input : node->inputs)
        ++next[input.value->id + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());

    Use *uses = graph.storage.Allocate<Use>(next.back());
    for (Value *value : state.values)
      value->uses = {uses + next[value->id], uses + next[value->id + 1]};
    for (const Node *node : prefetchedWithEdges(graph.nodes))
      for (auto [index, input] : llvm::enumerate(node->inputs))
        uses[next[input.value->id]++] = {node, static_cast<std::uint32_t>(index)};
  }

  Graph &graph;
  GraphBuildState state;
  bool functionsAreEntries = true;
  llvm::DenseMap<std::pair<mlir::Operation *, llvm::StringRef>, mlir::Operation *> symbols;
  llvm::DenseMap<mlir::Operation *, const Body *> bodies;
};

} // namespace

std::unique_ptr<Graph> buildGraph(mlir::ModuleOp module, OpTable &ops) {
  auto graph = std::make_unique<Graph>();
  GraphBuilder(*graph, ops).build(module);
  return graph;
}

} // namespace tftidy
