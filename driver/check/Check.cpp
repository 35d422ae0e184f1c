#include "driver/check/Check.h"

#include "diagnostics/Merge.h"
#include "driver/check/BaselineFile.h"
#include "driver/check/Confirm.h"
#include "driver/check/Drawings.h"
#include "driver/check/FixEdits.h"
#include "driver/check/UnusedOverrides.h"
#include "driver/io/Failure.h"
#include "driver/lint/LintSession.h"
#include "driver/settings/SettingsResolver.h"
#include "formats/detect/ModelSearch.h"
#include "support/Parallel.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

#include <mutex>
#include <variant>

namespace tftidy {
namespace {

/// What all the files of one check share. None of it changes while they are checked.
struct Job {
  const CheckOptions &options;
  const SettingsResolver &resolver;
  const BaselineFile *baseline; ///< Null unless it is to hide findings.
  bool leavesModel;
};

struct OtherKind {
  std::string model; ///< What it is, if it is a model too.
};
struct InOtherShard {};
struct Checked {
  FileReport report;
  UsedOverrides usedOverrides;
};
using Outcome = std::variant<InOtherShard, OtherKind, Checked, Failure>;

llvm::Expected<Checked> checkFile(ModelFile file, const Job &job) {
  const CheckOptions &options = job.options;
  ResolvedSettings settings = job.resolver.settingsFor(file.path());
  llvm::Expected<Model> model =
      importModel(std::move(file), {options.splitInputFile, settings.customOps.get()});
  if (!model)
    return model.takeError();
  bool wantsEdits = options.wantsEdits && !options.splitInputFile && model->file.isText();
  std::unique_ptr<LintSession> session;
  llvm::Expected<FileReport> report =
      checkModel(*model, settings, [&](std::unique_ptr<LintSession> ended) {
        if (wantsEdits)
          session = std::move(ended);
      });
  if (!report)
    return report.takeError();

  Suppressions suppressions(model->file, settings);
  suppressions.applyTo(*report);
  if (job.baseline)
    job.baseline->hide(*report, settings);
  if (std::optional<RunSettings> run = options.confirmation) {
    if (llvm::sys::fs::is_directory(run->checkpoint))
      run->checkpoint = settings.assumptions.checkpoint;
    if (llvm::Error error = confirmRaces(*report, *model, settings.assumptions, *run))
      return error;
  }
  placeInText(*report, model->file.text());
  if (session) {
    addEditsByExcerpt(*report, *model, *session);
    addEdits(*report, model->file, settings);
    session.reset();
  }
  if (options.wantsDrawings)
    addDrawings(*report, *model);
  if (llvm::Error error = model->file.checkIntact())
    return error;
  if (job.leavesModel)
    llvm::BuryPointer(std::make_unique<Model>(std::move(*model)));
  return Checked{std::move(*report), std::move(suppressions.usedOverrides)};
}

Outcome checkInput(const ModelInput &input, const Job &job) {
  OtherKind other;
  llvm::Expected<std::optional<ModelFile>> file = input.open(other.model);
  if (!file)
    return failureOf(input.name(), file.takeError());
  if (!*file)
    return other;
  llvm::Expected<Checked> checked = checkFile(std::move(**file), job);
  if (!checked)
    return failureOf(input.name(), checked.takeError());
  return std::move(*checked);
}

/// A shard takes every Nth input, so that a folder of large models is shared out.
std::vector<Outcome> checkInputs(llvm::ArrayRef<ModelInput> inputs, const Job &job) {
  Shard shard = job.options.shard.value_or(Shard());
  std::vector<std::size_t> own;
  for (std::size_t index = shard.index - 1; index < inputs.size(); index += shard.count)
    own.push_back(index);

  std::vector<Outcome> outcomes(inputs.size());
  std::mutex progressLock;
  std::size_t done = 0;
  parallelForEachIndex(own.size(), job.options.jobs, [&](std::size_t turn) {
    outcomes[own[turn]] = checkInput(inputs[own[turn]], job);
    std::scoped_lock lock(progressLock);
    if (job.options.onProgress)
      job.options.onProgress(++done, own.size());
  });
  return outcomes;
}

Report checkAll(const FoundModels &found, const Job &job) {
  std::vector<Outcome> outcomes = checkInputs(found.inputs, job);
  Report report{.shard = job.options.shard};
  UsedOverrides used;
  for (const std::string &path : found.otherModels)
    report.passedOver.push_back({.path = path});
  for (auto [input, outcome] : llvm::zip_equal(found.inputs, outcomes)) {
    if (auto *checked = std::get_if<Checked>(&outcome)) {
      report.files.push_back(std::move(checked->report));
      used.insert_range(checked->usedOverrides);
    } else if (auto *failure = std::get_if<Failure>(&outcome)) {
      report.failures.push_back(std::move(*failure));
    } else if (auto *other = std::get_if<OtherKind>(&outcome); other && !other->model.empty()) {
      report.passedOver.push_back({input.name(), other->model});
    }
  }
  sortPassedOver(report);
  auto isOtherKind = [&](std::size_t i) { return std::holds_alternative<OtherKind>(outcomes[i]); };
  for (const SearchedFolder &folder : found.folders)
    if (llvm::all_of(folder.inputs, isOtherKind))
      report.failures.push_back(failureOf(folder.path, folder.barren()));

  FileReport unused = unusedOverrides(job.options.configuration, job.resolver, report, used);
  if (job.baseline && !unused.findings.empty())
    job.baseline->hide(unused, job.resolver.settingsFor(unused.path));
  if (!unused.findings.empty())
    report.files.push_back(std::move(unused));
  return report;
}

} // namespace

llvm::Expected<Report> check(llvm::ArrayRef<std::string> paths, const CheckOptions &options) {
  llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options);
  if (!resolver)
    return resolver.takeError();
  if (options.writesBaseline && options.baseline.empty())
    return llvm::createStringError(
        "--write-baseline needs a file: give --baseline FILE, or 'baseline' in the configuration");
  std::optional<BaselineFile> baseline;
  if (!options.baseline.empty())
    if (llvm::Error error =
            BaselineFile::open(options.baseline, options.writesBaseline).moveInto(baseline))
      return error;

  FoundModels found = findModels(paths, resolver->search());
  Job job{options, *resolver, baseline && !options.writesBaseline ? &*baseline : nullptr,
          options.exitsAfterwards && found.inputs.size() == 1};
  Report report = checkAll(found, job);
  if (options.writesBaseline)
    if (llvm::Error error = baseline->update(report, *resolver, found))
      return error;
  return report;
}

} // namespace tftidy
