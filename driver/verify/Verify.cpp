#include "driver/verify/Verify.h"

#include "analyzer/order/Steps.h"
#include "backend/ops/host/ModelAsset.h"
#include "backend/ops/host/V1Checkpoint.h"
#include "driver/io/OwnCheckpoint.h"
#include "driver/run/Runnable.h"
#include "driver/verify/VerifyModels.h"
#include "verify/Interfaces.h"
#include "verify/Verifier.h"

namespace tftidy {
namespace {

using Verdict = Verification::Verdict;

bool hasMetaGraphs(const Model &model) {
  return model.file.kind() == ModelKind::MetaGraph || model.file.kind() == ModelKind::SavedModel;
}

/// Two models, and all that their meta graphs are run with.
struct Comparison {
  /// Fills in the findings of `report`.
  llvm::Error run(std::size_t program, std::size_t counterpart, Verification &report) const;
  void findCheckpoint(backend::LoadedModel &before, backend::LoadedModel &after,
                      std::vector<std::string> &notes) const;

  const Model &original;
  const Model &fixed;
  llvm::StringRef fixedSource;
  const VerifyOptions &options;
  const Assumptions &assumptions;
  Runtime &originalRuntime;
  Runtime &fixedRuntime;
  const std::optional<backend::Scenario> &scenario;
};

/// A Saver writes NAME.meta beside the checkpoint NAME. The original's serves both models.
void Comparison::findCheckpoint(backend::LoadedModel &before, backend::LoadedModel &after,
                                std::vector<std::string> &notes) const {
  std::string prefix = checkpointBeside(original);
  if (prefix.empty() || !options.settings.checkpoint.empty() ||
      fixed.file.kind() != ModelKind::MetaGraph)
    return;
  before.files.checkpoint = prefix;
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        requireBesideModel(prefix);
        backend::ModelUnderTest trial(before, 0);
      })) {
    notes.push_back(
        formatMessage("the checkpoint {0} was not used: {1}", quote(prefix), failure->message()));
    before.files.checkpoint.clear();
  }
  after.files.checkpoint = before.files.checkpoint;
}

llvm::Error Comparison::run(std::size_t program, std::size_t counterpart,
                            Verification &report) const {
  const RunSettings &settings = options.settings;
  Runnable before(original, program, original.file.path(), originalRuntime, settings);
  Runnable after(fixed, counterpart, fixedSource, fixedRuntime, settings);
  std::vector<std::string> notes;
  if (hasMetaGraphs(original) && hasMetaGraphs(fixed)) {
    if (std::optional<backend::Difference> difference =
            backend::compareInterfaces(before.subject, after.subject)) {
      report.verdict = Verdict::Different;
      report.reason = "in what the models declare: " + backend::formatDifference(*difference);
      return llvm::Error::success();
    }
  } else if (!before.subject.signatures.empty() || !after.subject.signatures.empty()) {
    notes.emplace_back("signatures were not compared, as only one of the two formats has them");
  }
  // A model may keep the path of an asset in a variable.
  after.subject.files.assetsAlias = before.subject.files.assets;
  findCheckpoint(before.subject, after.subject, notes);

  backend::Changes changes(*before.graph, *after.graph);
  backend::TestPlan plan;
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        Analyses analyses(*before.graph, assumptions);
        const Steps &steps = analyses.get<Steps>();
        backend::NameResolver resolver(*after.graph, after.subject.signatures);
        plan = scenario ? backend::completeTests(*scenario, before.subject, steps, resolver,
                                                 changes, settings.seed)
                        : backend::generateTests(before.subject, steps, resolver, changes,
                                                 settings.seed);
      }))
    return llvm::createStringError(report.original + ": " + failure->message());
  plan.notes.insert(plan.notes.begin(), notes.begin(), notes.end());
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        backend::verify(before.subject, after.subject, changes, plan, {options.rtol, options.atol},
                        report);
      }))
    return llvm::createStringError(failure->message());
  return llvm::Error::success();
}

/// Adds what one of several meta graphs gave. The worst verdict stands.
void merge(Verification &whole, Verification part, llvm::StringRef tags) {
  std::string place = formatMessage(" (meta graph {0})", quote(tags));
  for (Verification::Step &step : part.steps) {
    step.title += place;
    whole.steps.push_back(std::move(step));
  }
  for (const std::string &note : part.notes)
    whole.notes.push_back(note + place);
  whole.valueCount += part.valueCount;
  for (auto coverage : {&Verification::variables, &Verification::rewrittenNodes}) {
    (whole.*coverage).total += (part.*coverage).total;
    llvm::append_range((whole.*coverage).missed, (part.*coverage).missed);
  }
  if (part.verdict == Verdict::Different ||
      (part.verdict == Verdict::Inconclusive && whole.verdict == Verdict::Equal)) {
    whole.verdict = part.verdict;
    whole.reason = part.reason + place;
    whole.firstNode = std::move(part.firstNode);
    whole.firstDifference = std::move(part.firstDifference);
  }
}

/// Pairs the meta graphs of two SavedModels by their tags.
void compareAll(const Comparison &comparison, Verification &report) {
  const Verification blank = report;
  auto indexIn = [](const Model &model, const std::string &tags) -> std::optional<std::size_t> {
    for (auto [index, program] : llvm::enumerate(model.programs))
      if (tagsIn(program.tags) == tagsIn(tags))
        return index;
    return std::nullopt;
  };
  report.verdict = Verdict::Equal;
  for (auto [index, program] : llvm::enumerate(comparison.original.programs)) {
    Verification part = blank;
    std::optional<std::size_t> counterpart = indexIn(comparison.fixed, program.tags);
    if (!counterpart) {
      part.verdict = Verdict::Different;
      part.reason = "in what the models declare: only the original has these tags";
    } else if (llvm::Error error = comparison.run(index, *counterpart, part)) {
      part.reason = llvm::toString(std::move(error));
    }
    merge(report, std::move(part), program.tags);
    if (report.verdict == Verdict::Different)
      break;
  }
}

llvm::Error compareChosen(const Comparison &comparison, Verification &report) {
  const Model &original = comparison.original;
  llvm::Expected<std::size_t> program = chooseProgram(original, comparison.options.settings);
  if (!program)
    return program.takeError();
  llvm::Expected<std::size_t> counterpart =
      chooseProgram(comparison.fixed, comparison.options.settings);
  if (!counterpart)
    return counterpart.takeError();
  const std::string &tags = original.programs[*program].tags;
  const std::string &fixedTags = comparison.fixed.programs[*counterpart].tags;
  if (original.file.kind() == ModelKind::SavedModel &&
      comparison.fixed.file.kind() == ModelKind::SavedModel && tagsIn(tags) != tagsIn(fixedTags)) {
    report.verdict = Verdict::Different;
    report.reason = "in what the models declare: " +
                    backend::formatDifference({"the tag set", quote(tags), quote(fixedTags)});
    return llvm::Error::success();
  }
  llvm::Error error = comparison.run(*program, *counterpart, report);
  if (original.programs.size() > 1)
    report.notes.push_back(
        formatMessage("only the meta graph {0} was run; --tags chooses another", quote(tags)));
  return error;
}

} // namespace

llvm::Expected<Verification> verifyModels(const Model &original, const Model &fixed,
                                          llvm::StringRef fixedSource, const VerifyOptions &options,
                                          const Assumptions &assumptions) {
  const RunSettings &settings = options.settings;
  llvm::Expected<std::unique_ptr<Runtime>> runtime = Runtime::open(settings);
  if (!runtime)
    return runtime.takeError();
  std::unique_ptr<Runtime> other;
  if (!options.originalDevice.empty() && options.originalDevice != settings.device) {
    RunSettings elsewhere = settings;
    elsewhere.device = options.originalDevice;
    if (llvm::Error error = Runtime::open(elsewhere).moveInto(other))
      return error;
  }
  std::optional<backend::Scenario> scenario;
  if (!options.scenario.empty())
    if (llvm::Error error = backend::readScenario(options.scenario).moveInto(scenario))
      return error;

  Verification report{.original = original.file.path(),
                      .fixed = fixed.file.path(),
                      .device = (other ? other->machine.name() + " against " : "") +
                                (*runtime)->machine.name(),
                      .rtol = options.rtol,
                      .atol = options.atol};
  Comparison comparison{original,  fixed,       fixedSource,
                        options,   assumptions, other ? *other : **runtime,
                        **runtime, scenario};
  // A scenario is written for one meta graph.
  if (original.programs.size() > 1 && fixed.file.kind() == ModelKind::SavedModel && !scenario &&
      settings.tags.empty() && !settings.prefersNoTags)
    compareAll(comparison, report);
  else if (llvm::Error error = compareChosen(comparison, report))
    return error;

  for (const Runtime *each : {other.get(), runtime->get()})
    if (each && each->machine.hasAccelerator())
      report.notes.push_back(each->summary());
  return report;
}

llvm::Expected<Verification> verify(llvm::StringRef original, llvm::StringRef fixed,
                                    const VerifyOptions &options) {
  llvm::Expected<Model> before = openToRun(original);
  if (!before)
    return before.takeError();
  llvm::Expected<Model> after = openToRun(fixed);
  if (!after)
    return after.takeError();
  return verifyModels(*before, *after, after->file.path(), options, {});
}

} // namespace tftidy
