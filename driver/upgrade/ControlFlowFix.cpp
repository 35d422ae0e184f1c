#include "driver/upgrade/ControlFlowFix.h"

#include "analyzer/view/BuildGraph.h"
#include "converter/Keys.h"
#include "converter/ProtoContainers.h"
#include "converter/to_graphdef/ToGraphDef.h"
#include "converter/to_mlir/ToMlir.h"
#include "driver/upgrade/Stage.h"
#include "exporters/mlir/MlirExporter.h"
#include "exporters/rewrite/ProtobufTextEditor.h"
#include "importers/mlir/MlirImporter.h"
#include "upgrade/ControlFlow.h"
#include "upgrade/Outline.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tftidy {
namespace {

/// Python's record of each cond and loop, which names all of their nodes.
bool isContextCollection(llvm::StringRef key) {
  return key == "cond_context" || key == "while_context";
}

/// Returns true if anything changed.
bool convertDraft(Stage &stage, const Assumptions &assumptions, FileFixes &fixes) {
  upgrade::Draft &draft = *stage.draft;
  // What a collection lists is fetched together, as a signature's outputs are.
  std::map<llvm::StringRef, std::vector<upgrade::Op *>> fetches;
  auto keep = [&](llvm::StringRef name, llvm::StringRef step) {
    if (upgrade::Op *op = draft.find(name).op)
      fetches[step].emplace_back(op)->isNamed = true;
  };
  bool hasSteps = !assumptions.fetches.empty();
  for (const std::string &name :
       llvm::concat<const std::string>(assumptions.fetches, assumptions.feeds))
    keep(name, "");
  for (const Reference &reference : stage.graph->references) {
    hasSteps |= reference.kind == ReferenceKind::SignatureOutput || reference.owner == "train_op";
    if (!isContextCollection(reference.owner))
      keep(reference.node->name, reference.owner.empty() ? reference.text : reference.owner);
  }
  if (!hasSteps)
    fetches.clear();

  upgrade::ControlFlowResult result = upgrade::convertControlFlow(
      draft, stage.analyses->get<Frames>(), llvm::to_vector(llvm::make_second_range(fetches)));
  for (const auto &[node, reason] : result.leftovers)
    fixes.caveats.push_back(quote(node) + ": " + reason);
  return result.hasChanged();
}

void finishMetaGraph(Stage &stage) {
  *stage.metaGraph->mutable_graph_def() = stage.draft->finish();
  auto &collections = *stage.metaGraph->mutable_collection_def();
  llvm::erase_if(collections, [](const auto &entry) { return isContextCollection(entry.key()); });
}

/// The binary message.
llvm::Expected<std::optional<std::string>>
convertProtobuf(const Model &model, const Assumptions &assumptions, FileFixes &fixes) {
  std::optional<tensorflow::SavedModel> whole;
  for (std::size_t index = 0; index < model.programs.size(); ++index) {
    llvm::Expected<std::unique_ptr<Stage>> stage = Stage::open(model, index, assumptions);
    if (!stage)
      return stage.takeError();
    if (!convertDraft(**stage, assumptions, fixes))
      continue;
    finishMetaGraph(**stage);
    if (whole)
      *whole->mutable_meta_graphs(static_cast<int>(index)) = std::move(*(*stage)->metaGraph);
    else
      whole = std::move((*stage)->whole);
  }
  if (!whole)
    return std::nullopt;
  return serializeAs(*whole, model.file.kind());
}

/// The function that became the top-level graph, or null.
mlir::func::FuncOp entryOf(mlir::ModuleOp module, const tensorflow::GraphDef &graph) {
  llvm::StringSet<> library;
  for (const tensorflow::FunctionDef &function : graph.library().function())
    library.insert(function.signature().name());
  auto entries =
      llvm::filter_to_vector(module.getOps<mlir::func::FuncOp>(), [&](mlir::func::FuncOp function) {
        return !function.isDeclaration() && !library.contains(function.getName());
      });
  return entries.size() == 1 ? entries.front() : nullptr;
}

/// Moves the whole graph back into a function, of which `signature` has the arguments and results.
/// Returns its name.
llvm::Expected<std::string> wrapInFunction(upgrade::Draft &draft,
                                           const tensorflow::SignatureDef &signature) {
  upgrade::Region whole;
  std::vector<upgrade::TensorType> types;
  for (const auto &input : signature.inputs()) {
    upgrade::Output argument = draft.find(input.value().name());
    whole.arguments[argument] = types.size();
    types.push_back(argument.type());
  }
  for (const auto &output : signature.outputs())
    whole.results.push_back(draft.find(output.value().name()));
  for (upgrade::Op *op : draft.ops()) {
    if (!op->schema->hasSignature())
      return llvm::createStringError("the outputs of " + quote(op->schema->name) +
                                     " are not known");
    op->isRemoved = true;
    if (!whole.arguments.contains(op->output()))
      whole.ops.push_back(op);
  }
  upgrade::Op caller;
  upgrade::outline(draft, whole, types, caller, "entry");
  return caller.find("entry")->func().name();
}

/// Prints `module` with the function `name`, if there is one, in the place of the entry of `model`.
llvm::Expected<std::string> print(mlir::ModuleOp module, llvm::StringRef name,
                                  mlir::func::FuncOp original, Model &model) {
  // The two are in different contexts, so the module passes through bytecode.
  std::string content;
  llvm::raw_string_ostream os(content);
  if (llvm::Error error = exportMlir(module, os, MlirForm::Bytecode))
    return error;
  auto chunks = importMlir(content, *model.context, /*splitInputFile=*/false);
  if (!chunks)
    return chunks.takeError();
  mlir::ModuleOp result = *chunks->front().module;
  if (!result)
    return llvm::createStringError("the result does not verify");
  result->setDiscardableAttrs(original->getParentOp()->getDiscardableAttrDictionary());
  if (auto entry = result.lookupSymbol<mlir::func::FuncOp>(name)) {
    result.getBody()->front().erase(); // The graph, which is empty.
    entry->moveBefore(result.getBody(), result.getBody()->begin());
    for (auto [argument, type] : llvm::zip(entry.getArguments(), original.getArgumentTypes()))
      argument.setType(type);
    entry.setType(
        entry.getFunctionType().clone(entry.getBody().getArgumentTypes(), entry.getResultTypes()));
    entry.setName(original.getName());
    entry.setVisibility(original.getVisibility());
    entry->setDiscardableAttrs(original->getDiscardableAttrDictionary());
    entry.setArgAttrsAttr(original.getArgAttrsAttr());
    entry.setResAttrsAttr(original.getResAttrsAttr());
  }
  std::string printed;
  llvm::raw_string_ostream out(printed);
  if (llvm::Error error =
          exportMlir(result, out, model.file.isText() ? MlirForm::Custom : MlirForm::Bytecode))
    return error;
  return printed;
}

/// MLIR goes by way of a GraphDef, and is printed anew. An error says why it cannot.
llvm::Expected<std::optional<std::string>> convertMlir(Model &model, Assumptions assumptions,
                                                       FileFixes &fixes) {
  ImportedModule &program = model.programs.front();
  ConversionWarnings losses;
  tensorflow::GraphDef graph;
  tensorflow::SignatureDef signature;
  if (llvm::Error error = toGraphDef(*program.module, *program.ops, graph, signature, losses))
    return error;
  mlir::func::FuncOp entry = entryOf(*program.module, graph);
  if (!entry || !losses.messages().empty())
    return llvm::createStringError(entry ? losses.messages().front()
                                         : "it has no one entry function");
  for (const auto &output : signature.outputs())
    assumptions.fetches.push_back(output.value().name());
  for (const auto &input : signature.inputs())
    assumptions.feeds.push_back(input.value().name());

  llvm::Expected<Model> flat =
      importBytes(model.file.path(), graph.SerializeAsString(), model.options);
  auto stage = flat ? Stage::open(*flat, 0, assumptions) : flat.takeError();
  if (!stage)
    return stage.takeError();
  if (!convertDraft(**stage, assumptions, fixes))
    return std::nullopt;
  std::string function;
  if (!entry->hasAttr(keys::graphDef))
    if (llvm::Error error = wrapInFunction(*(*stage)->draft, signature).moveInto(function))
      return error;
  graph = (*stage)->draft->finish();

  llvm::Expected<Model> result =
      importBytes(model.file.path(), graph.SerializeAsString(), model.options);
  if (!result)
    return result.takeError();
  const ImportedModule &converted = result->programs.front();
  auto module = toMlir(*buildGraph(*converted.module, *converted.ops), graph, losses);
  if (!module)
    return module.takeError();
  return print(**module, function, entry, model);
}

} // namespace

llvm::Expected<std::optional<std::string>>
convertControlFlowOf(Model &model, const Assumptions &assumptions, FileFixes &fixes) {
  const ModelFile &file = model.file;
  if (file.kind() == ModelKind::Mlir) {
    llvm::Expected<std::optional<std::string>> content = convertMlir(model, assumptions, fixes);
    if (content)
      return content;
    fixes.caveats.push_back("the control flow stays, as the module is no GraphDef: " +
                            llvm::toString(content.takeError()));
    return std::nullopt;
  }
  llvm::Expected<std::optional<std::string>> wire = convertProtobuf(model, assumptions, fixes);
  if (!wire || !*wire || !file.isText())
    return wire;
  llvm::Expected<std::vector<TextEdit>> edits =
      editProtobufText(file.text(), file.kind(), file.wire(), **wire);
  if (!edits)
    return edits.takeError();
  return applyEdits(file.text(), *edits);
}

} // namespace tftidy
