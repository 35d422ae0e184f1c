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

using Clock = backend::Session::Clock;
using Verdict = Verification::Verdict;

/// From "1,224,224,3", in which a size that is left open is "?" or -1.
std::optional<backend::Shape> parseShape(llvm::StringRef text) {
  backend::Shape shape;
  if (text.empty())
    return shape;
  for (llvm::StringRef size : llvm::split(text, ',')) {
    std::int64_t &number = shape.emplace_back(-1);
    if (size.trim() != "?" && (size.trim().getAsInteger(10, number) || number < -1))
      return std::nullopt;
  }
  return shape;
}

llvm::Expected<std::vector<backend::InputHint>> hintsOf(const VerifyOptions &options) {
  std::vector<backend::InputHint> hints;
  for (llvm::StringRef given : options.inputShapes) {
    auto [name, sizes] = given.split('=');
    std::optional<backend::Shape> shape = parseShape(sizes);
    if (name.empty() || name == given || !shape)
      return llvm::createStringError("--input-shape takes NAME=SIZE,..., and not " + quote(given));
    hints.push_back({name.str(), *shape});
  }
  for (llvm::StringRef given : options.feeds) {
    llvm::Expected<backend::ScenarioStep::Feed> feed = readFeed(given);
    if (!feed)
      return feed.takeError();
    hints.push_back({feed->name, feed->value.shape(), feed->value});
  }
  return hints;
}

/// A budget that runs out before any step is a verdict. Any other failure is an error.
llvm::Error giveUp(const backend::RunFailure &failure, const std::string &prefix,
                   Verification &report) {
  if (!failure.isOverBudget)
    return llvm::createStringError(prefix + failure.message());
  report.verdict = Verdict::Inconclusive;
  report.reason =
      "the budget ran out while the models were set up, so no step was compared; see --budget";
  return llvm::Error::success();
}

/// Waiting for a GPU hands it to this thread.
llvm::Expected<std::shared_ptr<Runtime>> runtimeFor(const RunSettings &settings,
                                                    const VerifyOptions &options) {
  if (settings.device == "cpu")
    return Runtime::open(settings);
  std::shared_ptr<Runtime> &kept = options.gpu->runtime;
  if (!kept)
    if (llvm::Error error = Runtime::open(settings).moveInto(kept))
      return error;
  if (std::optional<backend::RunFailure> failure =
          backend::attempt([&] { kept->machine.finish(); }))
    return llvm::createStringError(failure->message());
  return kept;
}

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
  llvm::ArrayRef<backend::InputHint> hints;
  std::optional<Clock::time_point> deadline;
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
  // Each step that is tried here is then run on both models, which takes twice as long.
  if (deadline)
    before.subject.deadline = Clock::now() + ((*deadline - Clock::now()) / 3);
  backend::TestPlan plan;
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        Analyses analyses(*before.graph, assumptions);
        const Steps &steps = analyses.get<Steps>();
        backend::NameResolver resolver(*after.graph, after.subject.signatures);
        plan = scenario ? backend::completeTests(*scenario, before.subject, steps, resolver,
                                                 changes, settings.seed, hints)
                        : backend::generateTests(before.subject, steps, resolver, changes,
                                                 settings.seed, hints);
      }))
    return giveUp(*failure, report.original + ": ", report);
  before.subject.deadline = after.subject.deadline = deadline;
  plan.notes.insert(plan.notes.begin(), notes.begin(), notes.end());
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        backend::verify(before.subject, after.subject, changes, plan, {options.rtol, options.atol},
                        report);
      }))
    return giveUp(*failure, "", report);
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
  std::unique_lock turn(options.gpu->turn, std::defer_lock);
  if (settings.device != "cpu" ||
      (!options.originalDevice.empty() && options.originalDevice != "cpu"))
    turn.lock();
  llvm::Expected<std::shared_ptr<Runtime>> runtime = runtimeFor(settings, options);
  if (!runtime)
    return runtime.takeError();
  std::shared_ptr<Runtime> other;
  if (!options.originalDevice.empty() && options.originalDevice != settings.device) {
    RunSettings elsewhere = settings;
    elsewhere.device = options.originalDevice;
    if (llvm::Error error = runtimeFor(elsewhere, options).moveInto(other))
      return error;
  }
  std::optional<backend::Scenario> scenario;
  if (!options.scenario.empty())
    if (llvm::Error error = backend::readScenario(options.scenario).moveInto(scenario))
      return error;

  llvm::Expected<std::vector<backend::InputHint>> hints = hintsOf(options);
  if (!hints)
    return hints.takeError();
  // A longer budget would overflow the clock.
  constexpr double century = 3e9;
  std::optional<Clock::time_point> deadline;
  if (options.budgetSeconds > 0 && options.budgetSeconds < century)
    deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                  std::chrono::duration<double>(options.budgetSeconds));

  Verification report{.original = original.file.path(),
                      .fixed = fixed.file.path(),
                      .device = (other ? other->machine.name() + " against " : "") +
                                (*runtime)->machine.name(),
                      .rtol = options.rtol,
                      .atol = options.atol};
  Comparison comparison{
      original,  fixed,    fixedSource, options, assumptions, other ? *other : **runtime,
      **runtime, scenario, *hints,      deadline};
  // A scenario is written for one meta graph.
  if (original.programs.size() > 1 && fixed.file.kind() == ModelKind::SavedModel && !scenario &&
      settings.tags.empty() && !settings.prefersNoTags)
    compareAll(comparison, report);
  else if (llvm::Error error = compareChosen(comparison, report))
    return error;

  for (Runtime *each : {other.get(), runtime->get()})
    if (each && each->machine.hasAccelerator())
      report.notes.push_back(each->takeSummary());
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
