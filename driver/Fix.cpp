#include "driver/Fix.h"

#include "driver/FixRounds.h"
#include "driver/FixedContent.h"
#include "driver/NodeChanges.h"
#include "driver/Output.h"
#include "driver/Suppressions.h"
#include "driver/VerifyModels.h"
#include "formats/Content.h"
#include "formats/ModelSearch.h"
#include "formats/OutputFile.h"
#include "formats/SavedModelFolder.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

/// One model, fixed and checked, and not yet written.
struct Result {
  FileFixes fixes;
  FileReport remaining;
  std::string content;
  bool isSavedModel = false;
  bool isText = false;
  std::optional<Verification> verification;
};

/// The first error of a rule that has more of them than it had.
const Finding *addedError(const FileReport &after, llvm::StringMap<std::size_t> before) {
  for (const Finding &finding : after.findings)
    if (finding.severity == Severity::Error && before[finding.rule]-- == 0)
      return &finding;
  return nullptr;
}

llvm::Expected<Result> fixFile(llvm::Expected<ModelFile> file, const FixOptions &options,
                               const FixPolicy &policy, const Rulebook &rulebook) {
  if (!file)
    return file.takeError();
  Criteria criteria = rulebook.criteriaFor(file->path());
  Result result{.fixes = {.path = file->path()},
                .isSavedModel = file->kind() == ModelKind::SavedModel,
                .isText = file->isText()};
  llvm::StringMap<std::size_t> errorsBefore;
  std::string original = options.verification ? file->content().str() : "";
  {
    llvm::Expected<Model> model =
        importModel(std::move(*file), {.customOps = criteria.customOps.get()});
    if (!model)
      return model.takeError();
    if (llvm::Error error = fixModel(*model, criteria, policy, result.fixes).moveInto(errorsBefore))
      return error;
    if (!result.fixes.hasChanged())
      result.content = model->file.content();
    else if (llvm::Error error = contentOf(*model).moveInto(result.content))
      return error;
    if (options.listsChanges && result.fixes.hasChanged())
      if (llvm::Error error = listChanges(*model).moveInto(result.fixes.changes))
        return error;
  }

  // The bytes are read afresh, so that this judges what is written and not what was meant.
  bool goesElsewhere = !options.output.empty() && options.output != standardOutput;
  llvm::Expected<Model> fixed = importContent(goesElsewhere ? options.output : result.fixes.path,
                                              result.content, criteria.customOps.get());
  if (!fixed)
    return llvm::createStringError("nothing was written, as the result could not be read back: " +
                                   llvm::toString(fixed.takeError()));
  if (llvm::Error error = checkModel(*fixed, withEveryRule(criteria)).moveInto(result.remaining))
    return error;
  if (const Finding *error =
          result.fixes.hasChanged() ? addedError(result.remaining, errorsBefore) : nullptr)
    return llvm::createStringError(
        "nothing was written, as the result would have a new error: " + error->message + " [" +
        error->rule + "]; leave out the fix that causes it with --select or --ignore");
  llvm::erase_if(result.remaining.findings,
                 [&](const Finding &finding) { return !criteria.runs(finding.rule); });
  Suppressions(fixed->file, criteria).applyTo(result.remaining);
  placeInText(result.remaining, fixed->file.text());

  if (options.verification && result.fixes.hasChanged()) {
    llvm::Expected<Model> before =
        importContent(result.fixes.path, original, criteria.customOps.get());
    if (!before)
      return before.takeError();
    // The result is not on the disk yet, so it runs with the original's variables and assets.
    if (llvm::Error error = verifyModels(*before, *fixed, result.fixes.path, *options.verification,
                                         criteria.assumptions)
                                .moveInto(result.verification))
      return error;
  }
  return result;
}

llvm::Error writeInPlace(llvm::MutableArrayRef<Result> results) {
  std::vector<FileContent> files;
  for (Result &result : results)
    if (result.fixes.hasChanged())
      files.push_back({result.fixes.path, packedFor(result.fixes.path, result.content)});
  if (llvm::Error error = replaceFiles(files))
    return error;
  for (const Result &result : results)
    if (auto folder = result.isSavedModel && result.fixes.hasChanged()
                          ? savedModelFolderOf(result.fixes.path)
                          : std::nullopt)
      if (std::error_code failure = llvm::sys::fs::remove(*folder + "/fingerprint.pb"))
        return llvm::createStringError("cannot remove the stale '" + *folder +
                                       "/fingerprint.pb': " + failure.message());
  return llvm::Error::success();
}

llvm::Error writeTo(llvm::StringRef output, Result &result) {
  if (!result.isSavedModel || output == standardOutput)
    return writeOutput(output,
                       [&](llvm::raw_ostream &os) { os << packedFor(output, result.content); });
  SavedModelOptions folder{.source = savedModelFolderOf(result.fixes.path),
                           .isText = result.isText,
                           .dropsFingerprint = result.fixes.hasChanged()};
  return writeSavedModel(output, folder, [&](llvm::raw_ostream &os) {
    os << result.content;
    return llvm::Error::success();
  });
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

} // namespace

llvm::Expected<FixReport> fix(llvm::ArrayRef<std::string> paths, const FixOptions &options) {
  if (llvm::Error error = checkUsage(paths, options))
    return error;
  llvm::Expected<FixPolicy> policy = FixPolicy::make(options);
  if (!policy)
    return policy.takeError();
  llvm::Expected<Rulebook> rulebook = Rulebook::make(options.check);
  if (!rulebook)
    return rulebook.takeError();

  FixReport report;
  std::vector<Result> results;
  auto visit = [&](llvm::StringRef path, llvm::Expected<ModelFile> file) {
    if (llvm::Expected<Result> result = fixFile(std::move(file), options, *policy, *rulebook))
      results.push_back(std::move(*result));
    else
      report.remaining.failures.push_back(failureOf(path, result.takeError()));
  };
  forEachModel(paths, visit, rulebook->search());
  if (!report.remaining.failures.empty())
    return report;

  if (!options.output.empty() && results.size() != 1)
    return llvm::createStringError("-o takes one model, and there are " +
                                   llvm::Twine(results.size()) + "; use --in-place");
  for (Result &result : results)
    if (result.verification)
      report.verifications.push_back(std::move(*result.verification));
  bool isVerified = llvm::all_of(report.verifications, [](const Verification &verification) {
    return verification.verdict == Verification::Verdict::Equal;
  });
  if (!isVerified)
    return report;
  report.isWritten = options.inPlace || !options.output.empty();
  if (report.isWritten)
    if (llvm::Error error =
            options.inPlace ? writeInPlace(results) : writeTo(options.output, results.front()))
      return error;
  for (Result &result : results) {
    report.files.push_back(std::move(result.fixes));
    report.remaining.files.push_back(std::move(result.remaining));
  }
  return report;
}

} // namespace tftidy
