#include "driver/fix/Fix.h"

#include "driver/fix/FileFixer.h"
#include "driver/fix/Mirror.h"
#include "driver/io/Failure.h"
#include "driver/io/Output.h"
#include "driver/settings/SettingsResolver.h"
#include "formats/detect/ModelSearch.h"
#include "support/Parallel.h"

#include "llvm/Support/FileSystem.h"

#include <thread>

namespace tftidy {
namespace {

bool isStoppedByProof(const FixedFile &result, const FixOptions &options) {
  if (!result.proof || result.proof->holds())
    return false;
  // Whoever asks for an unsafe fix accepts that a result may change.
  bool areAllSafe = llvm::all_of(result.fixes.fixed, [](const Finding &finding) {
    return finding.fix->safety == Safety::Safe;
  });
  return options.requiresProof || (areAllSafe && result.proof->result == Proof::Result::Refuted);
}

llvm::Error commit(llvm::MutableArrayRef<FixedFile> results, bool isInPlace) {
  // In place, these are only renames, which are to happen together.
  std::optional<Uninterrupted> together;
  if (isInPlace)
    together.emplace();
  for (const FixedFile &result : results)
    if (result.pending)
      if (llvm::Error error = result.pending->checkTarget())
        return error;
  for (FixedFile &result : results)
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

/// Why the result is not to be written, or "".
std::string objectionTo(const FixedFile &result, const FixOptions &options) {
  if (isStoppedByProof(result, options))
    return "not proved: " + result.proof->gap.subject + ": " + result.proof->gap.reason;
  const std::optional<Verification> &run = result.verification;
  if (!run || run->verdict == Verification::Verdict::Equal || run->restsOnProof)
    return "";
  return (run->verdict == Verification::Verdict::Different ? "different: " : "inconclusive: ") +
         run->reason;
}

FixOutcome outcomeOf(const FixedFile &result, const FixOptions &options) {
  auto isVariable = [](const Finding &finding) {
    return finding.rule == rules::refVariable.info.name;
  };
  FixOutcome outcome{.path = result.fixes.path, .reason = objectionTo(result, options)};
  outcome.migrated = llvm::count_if(result.fixes.fixed, isVariable);
  outcome.left = llvm::count_if(result.remaining.findings, isVariable);
  if (result.proof)
    outcome.isProved = result.proof->holds();
  if (result.verification)
    outcome.isVerified = result.verification->verdict == Verification::Verdict::Equal;
  outcome.passes = outcome.reason.empty();
  auto left = llvm::find_if(result.remaining.findings, isVariable);
  if (outcome.passes && left != result.remaining.findings.end())
    outcome.reason = left->fix ? "unsafe: " + left->fix->description : left->obstacle;
  else if (outcome.passes && outcome.isProved == false)
    outcome.reason = result.proof->gap.reason;
  else if (outcome.passes && outcome.isVerified == false)
    outcome.reason = result.verification->reason;
  return outcome;
}

/// Fixes all the models that a search has found.
class StoreFixer {
public:
  StoreFixer(const FixOptions &options, const FixPolicy &policy, const SettingsResolver &resolver,
             const FoundModels &found)
      : options(options), policy(policy), resolver(resolver), found(found) {}

  llvm::Expected<FixReport> run(llvm::ArrayRef<std::string> paths) {
    if (llvm::Error error = chooseOutput(paths))
      return error;
    forEachModel(
        found,
        [&](llvm::StringRef path, llvm::Expected<ModelFile> file) { add(path, std::move(file)); },
        [&](llvm::StringRef path, llvm::StringRef what) {
          report.remaining.passedOver.push_back({path.str(), what.str()});
        });
    fixBatch();
    if (options.onProgress)
      options.onProgress(found.inputs.size(), found.inputs.size());
    if (!report.remaining.failures.empty() && !options.keepsGoing)
      return std::move(report);
    if (!options.output.empty() && !mirror && modelCount != 1)
      return llvm::createStringError("-o takes one model or one folder, and there are " +
                                     llvm::Twine(modelCount) + " models; use --in-place");
    if (llvm::Error error = finish())
      return error;
    return std::move(report);
  }

private:
  struct Job {
    std::string path;
    std::optional<ModelFile> file;
    FixTarget target;
    std::optional<FixedFile> result = std::nullopt;
    std::optional<Failure> failure = std::nullopt;
  };

  /// A folder with just one model in it stands for that model, unless the store's flag is given.
  llvm::Error chooseOutput(llvm::ArrayRef<std::string> paths) {
    if (options.output.empty() || options.output == standardOutput || paths.size() != 1 ||
        !llvm::sys::fs::is_directory(paths.front()) || savedModelIn(paths.front()))
      return llvm::Error::success();
    std::size_t models = 0;
    for (const ModelInput &input : found.inputs)
      if (models < 2 && !options.keepsGoing) {
        auto file = llvm::expectedToOptional(input.open());
        models += !file || *file ? 1 : 0;
      }
    if (models < 2 && !options.keepsGoing)
      return llvm::Error::success();
    return Mirror::start(paths.front(), options.output).moveInto(mirror);
  }

  FixTarget targetOf(const ModelFile &file) {
    if (mirror)
      return {{mirror->claim(file.path())}, mirror->nameOf(file.path())};
    return {{options.inPlace ? file.path() : options.output, options.inPlace},
            options.output == standardOutput ? "" : options.output};
  }

  void add(llvm::StringRef path, llvm::Expected<ModelFile> file) {
    ++modelCount;
    if (!file) {
      if (mirror)
        mirror->claim(path);
      batch.push_back({.path = path.str(), .failure = failureOf(path, file.takeError())});
      return;
    }
    // A large model is done alone, and its weights go straight to the disk.
    constexpr std::size_t largeBytes = std::size_t{64} << 20;
    constexpr std::size_t modelsForEachThread = 4;
    bool isLarge = file->content().size() > largeBytes;
    if (isLarge)
      fixBatch();
    FixTarget target = targetOf(*file);
    batch.push_back({path.str(), std::move(*file), std::move(target)});
    unsigned threads =
        options.check.jobs > 0 ? options.check.jobs : std::thread::hardware_concurrency();
    if (isLarge || batch.size() >= modelsForEachThread * threads)
      fixBatch();
  }

  void fixBatch() {
    parallelForEachIndex(batch.size(), options.check.jobs, [&](std::size_t index) {
      Job &job = batch[index];
      if (!job.file)
        return;
      job.target.isDeferred = batch.size() > 1;
      ResolvedSettings settings = resolver.settingsFor(job.file->path());
      if (llvm::Error error =
              fixFile(std::move(*job.file), job.target, options, policy, std::move(settings))
                  .moveInto(job.result))
        job.failure = failureOf(job.path, std::move(error));
    });
    for (Job &job : std::exchange(batch, {}))
      collect(job);
    if (options.onProgress && modelCount < found.inputs.size())
      options.onProgress(modelCount, found.inputs.size());
  }

  void collect(Job &job) {
    FixOutcome outcome =
        job.result ? outcomeOf(*job.result, options) : FixOutcome{.path = job.path};
    if (job.result && outcome.passes) {
      llvm::Error error = stage(*job.result, job.target);
      // The mirror as a whole is still a temporary.
      if (!error && mirror && job.result->pending)
        error = std::exchange(job.result->pending, std::nullopt)->commit();
      if (error)
        job.failure = failureOf(job.path, std::move(error));
    }
    if (job.failure) {
      outcome = {.path = job.path, .reason = job.failure->cause};
      report.remaining.failures.push_back(std::move(*job.failure));
    } else if (job.result) {
      FixedFile &result = *job.result;
      report.isStoppedByProof |= isStoppedByProof(result, options);
      if (result.proof)
        report.proofs.push_back(std::move(*result.proof));
      if (result.verification)
        report.verifications.push_back(std::move(*result.verification));
      if (outcome.passes)
        results.push_back(std::move(result));
    }
    report.outcomes.push_back(std::move(outcome));
  }

  llvm::Error finish() {
    if (results.size() < report.outcomes.size() && !options.keepsGoing)
      return llvm::Error::success();
    report.isWritten = (options.inPlace || !options.output.empty()) && !results.empty();
    if (llvm::Error error =
            mirror && report.isWritten ? mirror->commit() : commit(results, options.inPlace))
      return error;
    for (FixedFile &result : results) {
      report.files.push_back(std::move(result.fixes));
      report.remaining.files.push_back(std::move(result.remaining));
    }
    return llvm::Error::success();
  }

  const FixOptions &options;
  const FixPolicy &policy;
  const SettingsResolver &resolver;
  const FoundModels &found;

  std::unique_ptr<Mirror> mirror;
  std::vector<Job> batch;
  std::size_t modelCount = 0;
  std::vector<FixedFile> results; ///< Those that pass.
  FixReport report;
};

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

  FoundModels found = findModels(paths, search);
  return StoreFixer(options, *policy, *resolver, found).run(paths);
}

} // namespace tftidy
