#include "driver/export/Export.h"

#include "analyzer/loading/StoredWeights.h"
#include "analyzer/order/Execution.h"
#include "analyzer/structure/Names.h"
#include "converter/ProtoContainers.h"
#include "driver/export/Assets.h"
#include "driver/export/Comparison.h"
#include "driver/fix/FixRounds.h"
#include "driver/inspect/InspectParts.h"
#include "driver/io/OpenModel.h"
#include "driver/prove/ProveModels.h"
#include "driver/run/Runnable.h"
#include "driver/settings/SettingsResolver.h"
#include "driver/upgrade/Stage.h"
#include "exporters/rewrite/EditedModel.h"
#include "formats/checkpoint/CheckpointWriter.h"
#include "support/OutputFile.h"
#include "support/Temporary.h"
#include "upgrade/ControlFlow.h"
#include "upgrade/DeadBranches.h"
#include "upgrade/Interface.h"
#include "upgrade/State.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;
using Evidence = ExportReport::Evidence;
using upgrade::Op;

llvm::Error refusal(const llvm::Twine &cause) { return llvm::createStringError(cause); }

llvm::Error writeBytes(const llvm::Twine &path, llvm::StringRef bytes) {
  return writeDirectly(path.str(), [&](llvm::raw_ostream &os) {
    os << bytes;
    return llvm::Error::success();
  });
}

/// Takes one model through its stages: it is cut down, migrated, converted, written to a folder of
/// its own, and judged there.
class Exporter {
public:
  Exporter(const Model &model, std::size_t program, const ExportOptions &options,
           const ResolvedSettings &settings, ExportReport &report)
      : options(options), settings(settings), report(report),
        original{.model = model, .program = program} {}

  llvm::Error run() {
    for (auto step : {&Exporter::openOriginal, &Exporter::chooseInterface, &Exporter::cutDown,
                      &Exporter::migrate, &Exporter::convert, &Exporter::stage, &Exporter::judge})
      if (llvm::Error error = (this->*step)())
        return error;
    return isAccepted() ? commit() : llvm::Error::success();
  }

private:
  llvm::Error openOriginal() {
    if (llvm::Error error =
            Stage::open(original.model, original.program, settings.assumptions).moveInto(source))
      return error;
    report.nodesBefore = source->draft->size();
    plan.emplace(*source->analyses, *source->metaGraph);
    return llvm::Error::success();
  }

  llvm::Error chooseInterface() {
    upgrade::Draft &draft = *source->draft;
    std::vector<const Op *> pinned;
    for (llvm::StringRef entry : options.constants) {
      auto [name, text] = entry.split('=');
      Op *op = draft.find(name).op;
      if (!op || !entry.contains('='))
        return refusal("--constant: " + (op ? quote(entry) + " is not NAME=VALUE"
                                            : "the graph has no node " + quote(name)));
      llvm::Expected<tensorflow::TensorProto> value = upgrade::pin(draft, *op, text);
      if (!value)
        return refusal("--constant: " + llvm::toString(value.takeError()));
      original.constants.emplace_back(op->output().name(), std::move(*value));
      pinned.push_back(op);
    }

    if (options.outputs.empty() && options.inputs.empty())
      signatures = upgrade::servingSignatures(*source->metaGraph, pinned);
    else if (!options.outputs.empty())
      if (llvm::Error error = upgrade::makeSignature(draft, options.inputs, options.outputs)
                                  .moveInto(signatures["serving_default"]))
        return error;
    if (signatures.empty()) {
      report.hints = upgrade::describeLikelyEnds(draft);
      return refusal("say what to export, with --input KEY=TENSOR and --output KEY=TENSOR");
    }
    original.signatures = signatures;
    return upgrade::markNamed(draft, signatures);
  }

  llvm::Error cutDown() {
    upgrade::Draft &draft = *source->draft;
    const model::MetaGraph &metaGraph = source->analyses->model();
    for (const model::Asset &asset : metaGraph.assets())
      if (Op *op = draft.find(asset.tensor).op)
        op->isNamed = true;
    upgrade::cutAtInputs(draft, signatures);
    // No request can feed these.
    for (Op *op : draft.ops())
      if (op->is(ops::PlaceholderWithDefault) && !op->isNamed && op->inputs.size() == 1)
        draft.becomeIdentity(*op, op->inputs.front());
    isOnlyPruned = upgrade::dropDeadBranches(draft) == 0;
    if (llvm::Error error = upgrade::markNamed(draft, signatures))
      return error;

    std::vector<Op *> initializers = upgrade::prune(draft, signatures, plan->initializers);
    if (llvm::Error error = checkState(draft))
      return error;
    bool isSavedModel = source->graph->traits.isLoadedAsAWhole;
    if (llvm::Error error =
            ExportedAssets::find(draft, metaGraph, original.model.file.path(), isSavedModel)
                .moveInto(assets))
      return error;
    if (!isSavedModel && !assets.files.empty())
      original.assets = llvm::sys::path::parent_path(assets.files.front().path);
    const Execution &execution = source->analyses->get<Execution>();
    for (const Op *op : initializers)
      if (!execution.in(
              Execution::Phase::Initialise,
              *source->analyses->get<Names>().find(source->graph->bodies.front(), op->name())))
        original.initializers.push_back(op->name());

    upgrade::clearPlacement(draft);
    tensorflow::MetaGraphDef &target = startResult();
    if (!initializers.empty()) {
      Op &mainOp = draft.add("init_all_tables", ops::NoOp, {}, {});
      mainOp.controls.assign(initializers.begin(), initializers.end());
      mainOpName = mainOp.name();
    }
    return finishResult(draft, target);
  }

  llvm::Error checkState(upgrade::Draft &draft) {
    const StoredWeights &weights = source->analyses->get<StoredWeights>();
    for (const Op *op : draft.ops()) {
      report.variables += upgrade::isVariable(*op) ? 1 : 0;
      if (plan->restoredOtherwise.contains(op->name()))
        return refusal(quote(op->name()) +
                       " is restored from the checkpoint in a way that cannot be exported");
      if (plan->stored.contains(op->name()) && !weights.weights)
        return refusal(weights.cause.empty()
                           ? quote(op->name()) +
                                 " needs its value; name a checkpoint with --checkpoint"
                           : weights.cause);
    }
    return llvm::Error::success();
  }

  tensorflow::MetaGraphDef &startResult() {
    result.Clear();
    result.set_saved_model_schema_version(1);
    tensorflow::MetaGraphDef &target = *result.add_meta_graphs();
    target.mutable_meta_info_def()->add_tags("serve");
    // The signatures of custom ops are there.
    *target.mutable_meta_info_def()->mutable_stripped_op_list() =
        source->metaGraph->meta_info_def().stripped_op_list();
    return target;
  }

  llvm::Error finishResult(upgrade::Draft &draft, tensorflow::MetaGraphDef &target) {
    for (const auto &[name, signature] : signatures) {
      auto &entry = *target.add_signature_def();
      entry.set_key(name);
      *entry.mutable_value() = signature;
    }
    if (!mainOpName.empty())
      upgrade::addCollection(target, "saved_model_main_op")
          .mutable_node_list()
          ->add_value(mainOpName);
    assets.declareIn(target);
    upgrade::pruneLibrary(draft);
    *target.mutable_graph_def() = draft.finish();
    return serializeAs(result, ModelKind::SavedModel).moveInto(bytes);
  }

  llvm::Expected<Model> importResult() const {
    return importBytes("the export", bytes, original.model.options);
  }

  llvm::Error migrate() {
    llvm::Expected<Model> before = importResult();
    llvm::Expected<Model> edited = before ? importResult() : before.takeError();
    if (!edited)
      return edited.takeError();
    ResolvedSettings own = settings;
    own.assumptions.checkpoint.clear();
    own.selection = llvm::cantFail(rules::Selection::make(
        {"ref-variable", "ref-handle", "shape-stale-annotation"}, {}, settings.knownRules));
    FixPolicy policy;
    policy.allowsUnsafe = options.allowsUnsafe;
    FileFixes fixes;
    if (llvm::Error error = fixModel(*edited, own, policy, fixes).takeError())
      return error;
    llvm::append_range(report.notes, fixes.caveats);
    llvm::Expected<Rope> content = contentOf(*edited);
    if (!content)
      return content.takeError();
    bytes = content->join();
    if (llvm::Error error = importResult().moveInto(migrated))
      return error;

    llvm::Expected<Proof> proof = proveModels({*before}, {*migrated}, own);
    isProved = proof && proof->holds();
    return proof.takeError();
  }

  llvm::Error convert() {
    ResolvedSettings structure = settings;
    structure.selection =
        llvm::cantFail(rules::Selection::make({"graph"}, {}, settings.knownRules));
    llvm::Expected<FileReport> faults = checkModel(*migrated, structure);
    if (!faults)
      return faults.takeError();
    for (const Finding &finding : faults->findings)
      if (finding.severity == Severity::Error)
        return refusal(finding.message + " [" + finding.rule + "]");

    llvm::Expected<std::unique_ptr<Stage>> stage = Stage::open(*migrated, 0, settings.assumptions);
    if (!stage)
      return stage.takeError();
    upgrade::Draft &draft = *(*stage)->draft;
    signatures = upgrade::servingSignatures(*(*stage)->metaGraph, {});
    if (llvm::Error error = upgrade::markNamed(draft, signatures))
      return error;
    std::vector<upgrade::Initializer> mainOp = {{mainOpName, {}}};
    upgrade::prune(draft, signatures, mainOp); // A migration leaves reads for callers to fetch.
    if (options.freezes)
      if (llvm::Error error =
              upgrade::freezeVariables(draft, *plan, [&](auto &stored) { return read(stored); }))
        return error;

    std::vector<std::vector<Op *>> steps;
    for (const tensorflow::SignatureDef &signature : llvm::make_second_range(signatures))
      steps.push_back(upgrade::fetchesOf(draft, signature));
    if (!mainOpName.empty())
      steps.push_back({draft.find(mainOpName).op});
    upgrade::ControlFlowResult flow =
        upgrade::convertControlFlow(draft, (*stage)->analyses->get<Frames>(), steps);
    std::tie(report.conds, report.loops, report.tensorArrays) =
        std::tuple(flow.conds, flow.loops, flow.tensorArrays);
    if (flow.hasChanged() || (options.freezes && report.variables > 0))
      isOnlyPruned = false;
    for (const auto &[node, reason] : flow.leftovers)
      report.notes.push_back(quote(node) + ": " + reason);
    upgrade::prune(draft, signatures, mainOp);

    tensorflow::MetaGraphDef &target = startResult();
    if (!options.freezes)
      saved = upgrade::addSaver(draft, *plan, target);
    report.nodesAfter = draft.ops().size();
    return finishResult(draft, target);
  }

  llvm::Expected<Array> read(const upgrade::StatePlan::Stored &stored) {
    return source->analyses->get<StoredWeights>().weights->read(stored.key, stored.slice);
  }

  llvm::Error stage() {
    staging.emplace(options.output);
    const std::string &folder = staging->path();
    if (std::error_code failure =
            fs::create_directories(saved.empty() ? folder : folder + "/variables"))
      return refusal("cannot write " + quote(options.output) + ": " + failure.message());
    if (llvm::Error error = writeBytes(folder + "/saved_model.pb", bytes))
      return error;
    if (llvm::Error error = assets.copyTo(folder))
      return error;
    return saved.empty() ? llvm::Error::success()
                         : writeCheckpoint(folder + "/variables/variables");
  }

  llvm::Error writeCheckpoint(const std::string &prefix) {
    std::string index;
    if (llvm::Error error = writeDirectly(prefix + CheckpointWriter::shardSuffix.str(),
                                          [&](llvm::raw_ostream &os) -> llvm::Error {
                                            CheckpointWriter writer(os);
                                            for (const upgrade::SavedTensor &tensor : saved) {
                                              llvm::Expected<Array> value = read(tensor.source);
                                              if (!value)
                                                return value.takeError();
                                              writer.add(tensor.key, *value);
                                            }
                                            index = writer.index();
                                            return llvm::Error::success();
                                          }))
      return error;
    return writeBytes(prefix + ".index", index);
  }

  llvm::Error judge() {
    llvm::Expected<Model> staged = openModel(staging->path(), original.model.options);
    if (!staged)
      return staged.takeError();
    ResolvedSettings own = settings;
    own.assumptions.checkpoint.clear();
    llvm::Expected<FileReport> findings =
        checkModel(*staged, own, [&](std::unique_ptr<LintSession> session) {
          report.signatures = overviewOf(session->analyses).signatures;
        });
    if (!findings)
      return findings.takeError();
    findings->path = options.output;
    hasErrors = llvm::any_of(findings->findings, [](const Finding &finding) {
      return finding.severity == Severity::Error;
    });
    report.findings.files.push_back(std::move(*findings));
    if (hasErrors)
      return llvm::Error::success();

    RunSettings run = options.run;
    const StoredWeights &weights = source->analyses->get<StoredWeights>();
    run.checkpoint = weights.weights ? weights.prefix : "";
    compareByRunning(original, *staged, run, report);
    if (report.evidence == Evidence::None && isProved && isOnlyPruned) {
      report.evidence = Evidence::Proof;
      report.notes.push_back("it was not run: " + report.comparison);
      report.comparison = "nodes were only removed, and the migration of the rest is proved";
    }
    return llvm::Error::success();
  }

  bool isAccepted() const {
    return !hasErrors && report.evidence != Evidence::Different &&
           (report.evidence != Evidence::None || options.allowsUncompared);
  }

  llvm::Error commit() {
    std::string from = staging->path();
    if (options.freezes) {
      from += "/frozen.pb";
      llvm::Expected<std::string> graph = serializeAs(result, ModelKind::GraphDef);
      if (llvm::Error error = graph ? writeBytes(from, *graph) : graph.takeError())
        return error;
      if (!mainOpName.empty())
        report.notes.push_back("run " + quote(mainOpName) + " once before any request");
      for (const model::Asset &asset : assets.files)
        report.notes.push_back(formatMessage("feed {0} the path of {1} when you do",
                                             quote(asset.tensor), quote(asset.fileName)));
    }
    // Neither of these replaces anything that has come there meanwhile.
    if (std::error_code failure = options.freezes ? fs::create_hard_link(from, options.output)
                                                  : fs::rename(from, options.output))
      return refusal("cannot write " + quote(options.output) + ": " + failure.message());
    report.isWritten = true;
    return llvm::Error::success();
  }

  const ExportOptions &options;
  const ResolvedSettings &settings;
  ExportReport &report;

  Original original;
  std::unique_ptr<Stage> source;
  std::optional<upgrade::StatePlan> plan;
  upgrade::Signatures signatures;
  ExportedAssets assets;
  std::string mainOpName;

  tensorflow::SavedModel result;
  std::string bytes; ///< Of the result so far.
  std::optional<Model> migrated;
  std::vector<upgrade::SavedTensor> saved;
  std::optional<Temporary> staging;
  bool isOnlyPruned = true;
  bool isProved = false;
  bool hasErrors = false;
};

llvm::Error checkVacant(llvm::StringRef output, bool isFile) {
  if (output.empty() || output == "-")
    return refusal("say where to write, with -o");
  std::error_code failure;
  bool isEmptyFolder = fs::is_directory(output) && !fs::is_symlink_file(output) &&
                       fs::directory_iterator(output, failure) == fs::directory_iterator();
  if ((fs::exists(output) || fs::is_symlink_file(output)) && (isFile || !isEmptyFolder))
    return refusal(quote(output) +
                   " exists, and `export` replaces nothing; remove it, or name another");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<ExportReport> exportModel(llvm::StringRef path, const ExportOptions &given) {
  ExportOptions options = given;
  options.output = llvm::StringRef(given.output).rtrim('/');
  options.check.checkpoint = options.run.checkpoint;
  if (llvm::Error error = checkVacant(options.output, options.freezes))
    return error;
  llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options.check);
  if (!resolver)
    return resolver.takeError();
  // Whatever the configuration leaves out or names is about the original.
  ResolvedSettings settings = withEveryRule(resolver->settingsFor(ModelFile::nameOf(path)));
  settings.assumptions.fetches.clear();
  settings.assumptions.feeds.clear();

  llvm::Expected<Model> model = openModel(path, {.customOps = settings.customOps.get()});
  if (!model)
    return model.takeError();
  if (model->file.kind() == ModelKind::Mlir)
    return refusal(model->file.path() +
                   ": MLIR cannot be exported; `convert` it to a GraphDef first");
  llvm::Expected<std::size_t> program = chooseProgram(*model, options.run);
  if (!program)
    return program.takeError();

  ExportReport report{
      .source = model->file.path(), .output = options.output, .isFrozen = options.freezes};
  if (llvm::Error error = Exporter(*model, *program, options, settings, report).run())
    report.failure = llvm::toString(std::move(error));
  return report;
}

} // namespace tftidy
