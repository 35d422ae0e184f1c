#include "driver/fix/Fix.h"

#include "driver/fix/FixRounds.h"
#include "driver/fix/NodeChanges.h"
#include "driver/fix/PendingModel.h"
#include "driver/io/Failure.h"
#include "driver/io/MissingWeights.h"
#include "driver/io/Output.h"
#include "driver/lint/Suppressions.h"
#include "driver/prove/ProveModels.h"
#include "driver/settings/SettingsResolver.h"
#include "driver/verify/VerifyModels.h"
#include "exporters/rewrite/EditedModel.h"
#include "formats/detect/ModelSearch.h"
#include "support/Parallel.h"

#include "llvm/Support/BuryPointer.h"

namespace tftidy {
namespace {

/// One model, fixed and checked, and not yet written.
struct Result {
  FileFixes fixes;
  FileReport remaining;
  std::optional<PendingModel> pending; ///< Absent if the file is to stay as it is.
  std::optional<Proof> proof;
  std::optional<Verification> verification;
};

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

/// Takes one model from its file to a `Result`.
class FileFixer {
public:
  FileFixer(const FixOptions &options, const FixPolicy &policy, ResolvedSettings settings)
      : options(options), policy(policy), settings(std::move(settings)) {
    if (!policy.oldTarget.empty())
      this->settings.assumptions.targetRelease = policy.oldTarget;
  }

  llvm::Expected<Result> run(ModelFile file) {
    result.fixes.path = file.path();
    llvm::Expected<Model> model = import(std::move(file));
    if (!model)
      return model.takeError();
    if (!options.output.empty())
      if (std::optional<std::string> warning = warningOfMissingWeights(*model, options.output))
        result.fixes.warnings.push_back(std::move(*warning));
    if (llvm::Error error = fixModel(*model, settings, policy, result.fixes).moveInto(errorsBefore))
      return error;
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
    return options.output.empty() || options.output == standardOutput ? result.fixes.path
                                                                      : options.output;
  }

  template <typename Large>
  void dispose(Large object) const {
    if (options.check.exitsAfterwards && !options.output.empty())
      llvm::BuryPointer(std::make_unique<Large>(std::move(object)));
  }

  llvm::Error stage(const Rope &content, const ModelFile &original) {
    std::string path = options.inPlace ? original.path() : options.output;
    if (llvm::Error error = PendingModel::make(content, original, result.fixes.hasChanged(),
                                               {path, options.inPlace})
                                .moveInto(result.pending))
      return error;
    return original.checkIntact();
  }

  llvm::Error stageEdited(Model &model) {
    llvm::Expected<Rope> content = contentOf(model);
    return content ? stage(*content, model.file) : content.takeError();
  }

  llvm::Error finishUnchanged(Model model) {
    Rope content;
    content.refer(model.file.content());
    if (!options.output.empty())
      if (llvm::Error error = stage(content, model.file))
        return error;
    std::vector<SharedAnalyses> views;
    llvm::Error error = checkAgain(model, views);
    dispose(std::move(views));
    dispose(std::move(model));
    return error;
  }

  llvm::Error finishChanged(Model model) {
    if (llvm::Error error = stageEdited(model))
      return error;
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
    parallelForEachIndex(isCompared ? 2 : 1, /*jobs=*/0, [&](std::size_t side) {
      if (side == 0)
        fixed.failure = llvm::toString(rereadResult(fixed, path));
      else
        before.failure = llvm::toString(rereadOriginal(before, std::move(original)));
    });
    for (const Reread *side : {&fixed, &before})
      if (!side->failure.empty())
        return llvm::createStringError(side->failure);
    llvm::Error error = isCompared ? validate(before, fixed) : llvm::Error::success();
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

  llvm::Error rereadOriginal(Reread &before, ModelFile original) const {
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
    return llvm::any_of(result.fixes.fixed, isMigration)
               ? prove(before, {*fixed.model, fixed.views})
               : llvm::Error::success();
  }

  llvm::Error prove(Reread &before, const ViewedModel &fixed) {
    if (llvm::Error error =
            proveModels({*before.model, before.views}, fixed, settings).moveInto(result.proof))
      return error;
    if (result.verification)
      result.verification->restsOnProof =
          result.proof->holds() &&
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
    if (llvm::Error error =
            proveModels({*before.model}, {fixed.model}, settings).moveInto(result.proof))
      return error;
    result.proof->isAfterOtherFixes = true;
    return llvm::Error::success();
  }

  llvm::Error checkAgain(Model &fixed, std::vector<SharedAnalyses> &views) {
    FileReport &remaining = result.remaining;
    everyRule = withEveryRule(settings);
    auto keep = [&](std::shared_ptr<LintSession> session) {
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

  const FixOptions &options;
  const FixPolicy &policy;
  ResolvedSettings settings;
  ResolvedSettings everyRule; ///< The views of the result point into it.
  llvm::StringMap<std::size_t> errorsBefore;
  Result result;
};

bool isStoppedByProof(const Result &result, const FixOptions &options) {
  if (!result.proof || result.proof->holds())
    return false;
  // Whoever asks for an unsafe fix accepts that a result may change.
  bool areAllSafe = llvm::all_of(result.fixes.fixed, [](const Finding &finding) {
    return finding.fix->safety == Safety::Safe;
  });
  return options.requiresProof || (areAllSafe && result.proof->result == Proof::Result::Refuted);
}

llvm::Error commit(llvm::MutableArrayRef<Result> results, bool isInPlace) {
  // In place, these are only renames, which are to happen together.
  std::optional<Uninterrupted> together;
  if (isInPlace)
    together.emplace();
  for (const Result &result : results)
    if (result.pending)
      if (llvm::Error error = result.pending->checkTarget())
        return error;
  for (Result &result : results)
    if (result.pending)
      if (llvm::Error error = result.pending->commit())
        return error;
  return llvm::Error::success();
}

llvm::Error checkUsage(llvm::ArrayRef<std::string> paths, const FixOptions &options) {
  if (options.output.empty() && !options.inPlace && !options.listsChanges)
    return llvm::createStringError(
        "say where the result goes, with -o or --in-place, or only look at it with --diff");
  if (!options.output.empty() && options.inPlace)
    return llvm::createStringError("-o and --in-place exclude each other");
  if (options.inPlace && llvm::is_contained(paths, "-"))
    return llvm::createStringError("standard input cannot be fixed in place; use -o");
  return llvm::Error::success();
}

/// What is named is always checked, but to replace it against a pattern could not be undone.
llvm::Error checkNoneIsExcluded(llvm::ArrayRef<std::string> paths, const SearchOptions &search) {
  for (llvm::StringRef path : paths)
    if (!search.filtersNamedFiles && search.isExcluded(ModelFile::nameOf(path)))
      return llvm::createStringError("'" + path +
                                     "' is named, but also excluded; give --force-exclude to pass "
                                     "over it, or --exclude '!" +
                                     path + "' to fix it");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<FixReport> fix(llvm::ArrayRef<std::string> paths, const FixOptions &options) {
  if (llvm::Error error = checkUsage(paths, options))
    return error;
  llvm::Expected<FixPolicy> policy = FixPolicy::make(options);
  if (!policy)
    return policy.takeError();
  llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options.check);
  if (!resolver)
    return resolver.takeError();

  SearchOptions search = resolver->search();
  search.prefersFilesToLinks = options.inPlace;
  if (options.inPlace)
    if (llvm::Error error = checkNoneIsExcluded(paths, search))
      return error;

  FixReport report;
  std::vector<Result> results;
  auto visit = [&](llvm::StringRef path, llvm::Expected<ModelFile> file) {
    llvm::Expected<Result> result =
        file
            ? FileFixer(options, *policy, resolver->settingsFor(file->path())).run(std::move(*file))
            : file.takeError();
    if (result)
      results.push_back(std::move(*result));
    else
      report.remaining.failures.push_back(failureOf(path, result.takeError()));
  };
  forEachModel(findModels(paths, search), visit, [&](llvm::StringRef path, llvm::StringRef what) {
    report.remaining.passedOver.push_back({path.str(), what.str()});
  });
  if (!report.remaining.failures.empty())
    return report;

  if (!options.output.empty() && results.size() != 1)
    return llvm::createStringError("-o takes one model, and there are " +
                                   llvm::Twine(results.size()) + "; use --in-place");
  for (Result &result : results) {
    report.isStoppedByProof |= isStoppedByProof(result, options);
    if (result.proof)
      report.proofs.push_back(std::move(*result.proof));
    if (result.verification)
      report.verifications.push_back(std::move(*result.verification));
  }
  bool isVerified = llvm::all_of(report.verifications, [](const Verification &verification) {
    return verification.verdict == Verification::Verdict::Equal || verification.restsOnProof;
  });
  if (!isVerified || report.isStoppedByProof)
    return report;
  report.isWritten = options.inPlace || !options.output.empty();
  if (llvm::Error error = commit(results, options.inPlace))
    return error;
  for (Result &result : results) {
    report.files.push_back(std::move(result.fixes));
    report.remaining.files.push_back(std::move(result.remaining));
  }
  return report;
}

} // namespace tftidy
