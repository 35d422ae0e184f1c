#include "driver/fix/FileFixer.h"

#include "driver/fix/NodeChanges.h"
#include "driver/io/MissingWeights.h"
#include "driver/lint/Suppressions.h"
#include "driver/prove/ProveModels.h"
#include "driver/upgrade/ControlFlowFix.h"
#include "driver/upgrade/Stage.h"
#include "driver/verify/VerifyModels.h"
#include "exporters/rewrite/EditedModel.h"
#include "support/Parallel.h"

#include "llvm/Support/BuryPointer.h"

namespace tftidy {
namespace {

/// A model that is read again, to be checked or compared.
struct Reread {
  std::optional<Model> model;
  std::vector<SharedAnalyses> views;
  std::string failure;
};

/// The first error of a rule that has more of them than it had.
const Finding *addedError(const FileReport &after, llvm::StringMap<std::size_t> before) {
  for (const Finding &finding : after.findings)
    if (finding.severity == Severity::Error && before[finding.rule]-- == 0)
      return &finding;
  return nullptr;
}

/// Takes one model from its file to a `FixedFile`.
class FileFixer {
public:
  FileFixer(const FixTarget &target, const FixOptions &options, const FixPolicy &policy,
            ResolvedSettings settings)
      : target(target), options(options), policy(policy), settings(std::move(settings)) {
    if (!policy.oldTarget.empty())
      this->settings.assumptions.targetRelease = policy.oldTarget;
  }

  llvm::Expected<FixedFile> run(ModelFile file) {
    result.fixes.path = file.path();
    llvm::Expected<Model> model = import(std::move(file));
    if (!model)
      return model.takeError();
    if (!options.output.empty() && target.destination.path == options.output)
      if (std::optional<std::string> warning = warningOfMissingWeights(*model, options.output))
        result.fixes.warnings.push_back(std::move(*warning));
    mlir::OwningOpRef<mlir::ModuleOp> asRead;
    if (model->file.kind() == ModelKind::Mlir && model->file.isText() && !model->programs.empty())
      asRead = model->programs.front().module->clone();
    if (llvm::Error error = fixModel(*model, settings, policy, result.fixes).moveInto(errorsBefore))
      return error;
    if (settings.selection.contains(rules::graphV1ControlFlow))
      if (llvm::Error error = convertControlFlow(*model))
        return error;
    if (result.fixes.hasChanged())
      if (llvm::Error error = stageEdited(*model, *asRead))
        return error;
    asRead = nullptr; // It must not outlive the model.
    if (llvm::Error error = result.fixes.hasChanged() ? finishChanged(std::move(*model))
                                                      : finishUnchanged(std::move(*model)))
      return error;
    result.remaining.path = nameOfResult();
    return std::move(result);
  }

private:
  llvm::Expected<Model> import(llvm::Expected<ModelFile> file) const {
    if (!file)
      return file.takeError();
    return importModel(std::move(*file), {.customOps = settings.customOps.get()});
  }

  const std::string &nameOfResult() const {
    return target.name.empty() ? result.fixes.path : target.name;
  }

  template <typename Large>
  void dispose(Large object) const {
    if (options.check.exitsAfterwards && !options.output.empty() &&
        target.destination.path == options.output)
      llvm::BuryPointer(std::make_unique<Large>(std::move(object)));
  }

  llvm::Error stage(const Rope &content, const ModelFile &original) {
    if (llvm::Error error =
            PendingModel::make(content, original, result.fixes.hasChanged(),
                               target.isDeferred ? PendingModel::Destination() : target.destination)
                .moveInto(result.pending))
      return error;
    return original.checkIntact();
  }

  /// Leaves the model as the other fixes made it in `beforeConversion`, for their proof.
  llvm::Error convertControlFlow(Model &model) {
    Rope content;
    content.refer(model.file.content());
    if (llvm::Error error =
            result.fixes.hasChanged() ? contentOf(model).moveInto(content) : llvm::Error::success())
      return error;
    llvm::Expected<Model> current = importBytes(model.file.path(), content.join(), model.options);
    if (!current)
      return current.takeError();
    llvm::Expected<FileReport> report = checkModel(*current, withEveryRule(settings));
    if (!report)
      return report.takeError();
    bool isSound = llvm::none_of(report->findings, [](const Finding &finding) {
      return finding.severity == Severity::Error &&
             llvm::StringRef(finding.rule).starts_with("graph-");
    });
    Suppressions(current->file, settings).applyTo(*report);
    auto finding = llvm::find_if(report->findings, [](const Finding &found) {
      return found.rule == rules::graphV1ControlFlow.info.name && found.fix;
    });
    if (finding == report->findings.end())
      return llvm::Error::success();
    if (!isSound) {
      result.fixes.caveats.emplace_back(
          "the control flow stays until the graph's errors are fixed");
      return llvm::Error::success();
    }
    if (llvm::Error error =
            convertControlFlowOf(*current, settings.assumptions, result.fixes).moveInto(converted))
      return error;
    if (converted) {
      result.fixes.fixed.push_back(std::move(*finding));
      beforeConversion.emplace(std::move(*current));
    }
    return llvm::Error::success();
  }

  llvm::Error stageEdited(Model &model, mlir::ModuleOp asRead) {
    if (Rope whole; converted) {
      whole.refer(*converted);
      return stage(whole, model.file);
    }
    llvm::Expected<Rope> content = contentOf(model, asRead);
    return content ? stage(*content, model.file) : content.takeError();
  }

  void keepIfDeferred(ModelFile &original) {
    if (target.isDeferred)
      result.original.emplace(std::move(original));
  }

  llvm::Error finishUnchanged(Model model) {
    Rope content;
    content.refer(model.file.content());
    if (!target.destination.path.empty() && !target.destination.isInPlace)
      if (llvm::Error error = stage(content, model.file))
        return error;
    std::vector<SharedAnalyses> views;
    llvm::Error error = checkAgain(model, views);
    dispose(std::move(views));
    keepIfDeferred(model.file);
    dispose(std::move(model));
    return error;
  }

  llvm::Error finishChanged(Model model) {
    if (options.listsChanges)
      if (llvm::Error error = listChanges(model).moveInto(result.fixes.changes))
        return error;
    ModelFile original = std::move(model.file);
    dispose(std::move(model));

    // The bytes are read afresh, so that this judges what is written and not what was meant.
    // Meanwhile, another thread reads the original again.
    bool hasMigrations = llvm::any_of(result.fixes.fixed, isMigration);
    bool isCompared = hasMigrations || options.verification;
    Reread before;
    Reread fixed;
    std::string path = original.path();
    parallelForEachIndex(isCompared ? 2 : 1, target.isDeferred ? 1 : 0, [&](std::size_t side) {
      if (side == 0)
        fixed.failure = llvm::toString(rereadResult(fixed, path));
      else
        before.failure = llvm::toString(rereadOriginal(before, original));
    });
    for (const Reread *side : {&fixed, &before})
      if (!side->failure.empty())
        return llvm::createStringError(side->failure);
    llvm::Error error = isCompared ? validate(before, fixed) : llvm::Error::success();
    keepIfDeferred(before.model ? before.model->file : original);
    dispose(std::move(before));
    dispose(std::move(fixed));
    return error;
  }

  llvm::Error rereadResult(Reread &fixed, llvm::StringRef originalPath) {
    if (llvm::Error error = import(result.pending->readBack(nameOfResult())).moveInto(fixed.model))
      return llvm::createStringError("nothing was written, as the result could not be read back: " +
                                     llvm::toString(std::move(error)));
    // The result is not in its place yet, and will have the checkpoint of the original.
    locateModelFiles(*fixed.model, originalPath);
    return checkAgain(*fixed.model, fixed.views);
  }

  llvm::Error rereadOriginal(Reread &before, ModelFile &original) const {
    if (llvm::Error error = import(std::move(original)).moveInto(before.model))
      return error;
    before.views = viewsForProof(*before.model, settings.assumptions);
    return llvm::Error::success();
  }

  llvm::Error validate(Reread &before, const Reread &fixed) {
    // The result is not in its place yet, so it runs with the original's variables and assets.
    if (options.verification)
      if (llvm::Error error = verifyModels(*before.model, *fixed.model, result.fixes.path,
                                           *options.verification, settings.assumptions)
                                  .moveInto(result.verification))
        return error;
    if (llvm::none_of(result.fixes.fixed, isMigration))
      return llvm::Error::success();
    return prove(before, beforeConversion ? ViewedModel{*beforeConversion}
                                          : ViewedModel{*fixed.model, fixed.views});
  }

  llvm::Error prove(Reread &before, const ViewedModel &fixed) {
    if (llvm::Error error =
            proveModels({*before.model, before.views}, fixed, settings).moveInto(result.proof))
      return error;
    if (result.verification)
      result.verification->restsOnProof =
          result.proof->holds() && !converted &&
          result.verification->verdict == Verification::Verdict::Inconclusive;
    if (result.proof->holds() || llvm::all_of(result.fixes.fixed, isMigration))
      return llvm::Error::success();

    // The other fixes are meant to change what the model does, and came first.
    FixPolicy others = policy;
    others.allowsMigrations = false;
    FileFixes ignored;
    before.views.clear();
    if (llvm::Error error = fixModel(*before.model, settings, others, ignored).takeError())
      return error;
    llvm::Expected<Rope> content = contentOf(*before.model);
    llvm::Expected<Model> mended =
        content ? importBytes(result.fixes.path, content->join(), before.model->options)
                : content.takeError();
    if (!mended)
      return mended.takeError();
    locateModelFiles(*mended, result.fixes.path);
    if (llvm::Error error = proveModels({*mended}, {fixed.model}, settings).moveInto(result.proof))
      return error;
    result.proof->isAfterOtherFixes = true;
    return llvm::Error::success();
  }

  llvm::Error checkAgain(Model &fixed, std::vector<SharedAnalyses> &views) {
    FileReport &remaining = result.remaining;
    everyRule = withEveryRule(settings);
    auto keep = [&](const std::shared_ptr<LintSession> &session) {
      views.emplace_back(session, &session->analyses);
    };
    if (llvm::Error error = checkModel(fixed, everyRule, keep).moveInto(remaining))
      return error;
    if (const Finding *error =
            result.fixes.hasChanged() ? addedError(remaining, errorsBefore) : nullptr)
      return llvm::createStringError(
          "nothing was written, as the result would have a new error: " + error->message + " [" +
          error->rule + "]; leave out the fix that causes it with --select or --ignore");
    llvm::erase_if(remaining.findings,
                   [&](const Finding &finding) { return !settings.runs(finding.rule); });
    Suppressions(fixed.file, settings).applyTo(remaining);
    placeInText(remaining, fixed.file.text());
    return llvm::Error::success();
  }

  const FixTarget &target;
  const FixOptions &options;
  const FixPolicy &policy;
  ResolvedSettings settings;
  ResolvedSettings everyRule; ///< The views of the result point into it.
  llvm::StringMap<std::size_t> errorsBefore;
  std::optional<std::string> converted; ///< The content, if its control flow was converted.
  std::optional<Model> beforeConversion;
  FixedFile result;
};

} // namespace

llvm::Expected<FixedFile> fixFile(ModelFile file, const FixTarget &target,
                                  const FixOptions &options, const FixPolicy &policy,
                                  ResolvedSettings settings) {
  return FileFixer(target, options, policy, std::move(settings)).run(std::move(file));
}

llvm::Error stage(FixedFile &fixed, const FixTarget &target) {
  std::optional<ModelFile> original = std::exchange(fixed.original, std::nullopt);
  if (!original || !fixed.pending)
    return llvm::Error::success();
  PendingModel waiting = std::move(*fixed.pending);
  Rope content;
  content.refer(waiting.contentInMemory());
  if (llvm::Error error =
          PendingModel::make(content, *original, fixed.fixes.hasChanged(), target.destination)
              .moveInto(fixed.pending))
    return error;
  return original->checkIntact();
}

} // namespace tftidy
