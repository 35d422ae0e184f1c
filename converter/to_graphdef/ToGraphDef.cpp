#include "converter/to_graphdef/ToGraphDef.h"

#include "analyzer/view/BuildGraph.h"
#include "converter/Keys.h"
#include "converter/to_graphdef/FunctionWriter.h"
#include "converter/to_graphdef/GraphWriter.h"
#include "ops/Registry.h"

namespace tftidy {
namespace {

using to_graphdef::Library;

/// Refuses what no single node is to blame for, before any is written.
llvm::Error checkModule(mlir::ModuleOp module, const Graph &graph) {
  mlir::Operation *mismatch = nullptr;
  module->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    llvm::StringRef dialect = op->getName().getDialectNamespace();
    bool fits = op == module ||
                (!mlir::isa<mlir::ModuleOp>(op) && dialect != "tf_saved_model" && dialect != "tfl");
    mismatch = mismatch || fits ? mismatch : op;
  });
  if (mismatch)
    return refuse(mismatch, "a GraphDef has nothing like " +
                                quote(mismatch->getName().getStringRef()) + "; lower it first");

  for (const Body &body : graph.bodies) {
    auto picksOutput = [](const Node *node) { return node->kind == NodeKind::Output; };
    if (body.isGeneric || (!body.hasBranches && llvm::any_of(body.nodes, picksOutput)))
      return refuse(body.source, displayName(body) + " is generic; instantiate it first");
    if (body.hasBranches || (body.kind != BodyKind::Graph && !body.isDeclaration && !body.result))
      return refuse(body.source, displayName(body) +
                                     " is not one block that ends in a return, as a "
                                     "function of a GraphDef is");
  }
  return llvm::Error::success();
}

llvm::DenseSet<const Body *> calledBodies(const Graph &graph) {
  llvm::DenseSet<const Body *> called;
  for (const Node *node : graph.nodes)
    if (node->call)
      for (const Invocation &invocation : node->call->invocations)
        called.insert(invocation.body);
  return called;
}

/// The body that becomes the top-level graph; null if nothing singles one out.
llvm::Expected<const Body *> findEntry(const Graph &graph,
                                       const llvm::DenseSet<const Body *> &called) {
  auto select = [&](auto predicate) {
    llvm::SmallVector<const Body *> found;
    for (const Body &body : graph.bodies)
      if (body.kind != BodyKind::Region && !body.isDeclaration && predicate(body))
        found.push_back(&body);
    return found;
  };
  auto graphs = select([](const Body &body) { return body.kind == BodyKind::Graph; });
  if (graphs.size() > 1)
    return refuse(graphs[1]->source, "the module has several top-level graphs; a GraphDef has one");

  auto isPublicRoot = [&](const Body &body) {
    return !called.contains(&body) && mlir::SymbolTable::getSymbolVisibility(body.source) ==
                                          mlir::SymbolTable::Visibility::Public;
  };
  for (const auto &found :
       {graphs, select([](const Body &body) { return body.functionName == "main"; }),
        select([](const Body &body) { return body.source->hasAttr(keys::entryFunction); }),
        select(isPublicRoot)})
    if (found.size() == 1)
      return found.front();
  return nullptr;
}

/// A module that states no version gets the newest that still has all of its ops.
void writeVersions(const Graph &graph, tensorflow::VersionDef &versions) {
  if (graph.versions) {
    versions.set_producer(graph.versions.getProducer());
    versions.set_min_consumer(graph.versions.getMinConsumer());
    for (std::int32_t consumer : graph.versions.getBadConsumers())
      versions.add_bad_consumers(consumer);
    return;
  }
  versions.set_producer(registry::release().graphVersion);
  for (const Node *node : graph.nodes)
    if (node->op->removedInVersion)
      versions.set_producer(std::min(versions.producer(), node->op->removedInVersion - 1));
}

} // namespace

llvm::Error toGraphDef(mlir::ModuleOp module, OpTable &ops, tensorflow::GraphDef &graph,
                       tensorflow::SignatureDef &signature, ConversionWarnings &losses) {
  std::unique_ptr<Graph> view = buildGraph(module, ops);
  if (llvm::Error error = checkModule(module, *view))
    return error;
  llvm::DenseSet<const Body *> called = calledBodies(*view);
  llvm::Expected<const Body *> entry = findEntry(*view, called);
  if (!entry)
    return entry.takeError();

  Library library(*view, ops, losses);
  writeVersions(*view, *graph.mutable_versions());
  if (!*entry)
    losses.add("no function is named 'main', so all go to the library and the graph is empty");
  else if (llvm::Error error = to_graphdef::writeGraph(**entry, library, graph, signature))
    return error;

  // NOLINTNEXTLINE(modernize-loop-convert): writing a function may add others.
  for (std::size_t index = 0; index < library.functions.size(); ++index) {
    const to_graphdef::Function &function = library.functions[index];
    if (function.body == *entry && !called.contains(*entry))
      continue;
    if (llvm::Error error = to_graphdef::writeFunction(function, library, *graph.mutable_library()))
      return error;
  }
  return llvm::Error::success();
}

} // namespace tftidy
