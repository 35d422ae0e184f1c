#include "driver/run/Run.h"

#include "backend/executor/Executor.h"
#include "backend/ops/Families.h"
#include "backend/tensor/Arrays.h"
#include "driver/io/OwnCheckpoint.h"
#include "driver/run/Runnable.h"
#include "formats/npy/Npy.h"
#include "support/OutputFile.h"

#include "llvm/Support/FileSystem.h"

#include <deque>
#include <set>

namespace tftidy {
namespace {

using backend::RunFailure;
using backend::Scenario;
using backend::ScenarioStep;
using backend::Tensor;

/// Makes `step` run a signature, or an MLIR function, and fetch its outputs unless it has fetches.
llvm::Error useSignature(const backend::NameResolver &resolver, llvm::StringRef name,
                         ScenarioStep &step) {
  std::vector<std::string> outputs;
  auto signature = resolver.signatures.find(name.empty() ? "serving_default" : name.str());
  if (const Body *body = resolver.findBody(name); body && body->result) {
    step.function = name;
    for (unsigned index = 0; index < body->result->inputs.size(); ++index)
      outputs.push_back(backend::NameResolver::nameOfResult(*body, index));
  } else if (signature != resolver.signatures.end()) {
    step.signature = signature->first;
    llvm::append_range(outputs, llvm::make_first_range(signature->second.outputs));
  } else if (name.empty()) {
    return llvm::createStringError(
        "say what to run, with --fetch, --run, --signature or --scenario");
  } else {
    auto names = llvm::map_to_vector(llvm::make_first_range(resolver.signatures), quote);
    return llvm::createStringError("there is no signature " + quote(name) + "; the model has " +
                                   (names.empty() ? "none" : llvm::join(names, ", ")));
  }
  if (step.fetches.empty())
    step.fetches = std::move(outputs);
  return llvm::Error::success();
}

llvm::Expected<Scenario> scenarioOfFlags(const RunOptions &options,
                                         const backend::NameResolver &resolver) {
  ScenarioStep step{.title = "the step", .targets = options.targets, .fetches = options.fetches};
  if (!options.signature.empty() || (options.fetches.empty() && options.targets.empty()))
    if (llvm::Error error = useSignature(resolver, options.signature, step))
      return error;
  for (llvm::StringRef feed : options.feeds)
    if (llvm::Error error = readFeed(feed).moveInto(step.feeds.emplace_back()))
      return error;
  return Scenario{std::move(step)};
}

llvm::Error writeResults(llvm::StringRef folder, llvm::ArrayRef<std::vector<Tensor>> results) {
  if (std::error_code failure = llvm::sys::fs::create_directories(folder))
    return llvm::createStringError("cannot make the folder '" + folder + "': " + failure.message());
  std::deque<std::string> contents;
  std::vector<FileContent> files;
  for (auto [step, values] : llvm::enumerate(results))
    for (auto [index, value] : llvm::enumerate(values)) {
      llvm::raw_string_ostream os(contents.emplace_back());
      if (llvm::Error error = writeNpy(os, backend::toArray(value)))
        return error;
      files.push_back({formatMessage("{0}/step{1}-{2}.npy", folder, step, index), contents.back()});
    }
  return replaceFiles(files);
}

/// Throws unless it is the graph that fails.
llvm::Expected<RunReport> play(backend::ScenarioRunner &runner, Scenario steps,
                               const RunOptions &options) {
  std::size_t ownCount = steps.size();
  if (!options.initializers.empty())
    steps.insert(steps.begin(), {.title = "initialising", .targets = options.initializers});
  Scenario loading;
  if (std::optional<RunFailure> failure =
          backend::attempt([&] { loading = runner.loadingSteps(); })) {
    if (failure->kind != RunFailure::Kind::Graph)
      throw std::move(*failure);
    return RunReport{.failure = failure->message()};
  }
  steps.insert(steps.begin(), loading.begin(), loading.end());
  runner.check(steps);

  RunReport report;
  std::vector<std::vector<Tensor>> results;
  for (auto [index, step] : llvm::enumerate(steps)) {
    std::vector<Tensor> values;
    if (std::optional<RunFailure> failure = backend::attempt(
            [&] { values = runner.play(step, backend::mixIn(options.settings.seed, index)); })) {
      std::string message = formatMessage("{0} failed: {1}", step.title, failure->message());
      if (failure->kind != RunFailure::Kind::Graph && failure->kind != RunFailure::Kind::Blocked)
        throw RunFailure(failure->kind, message);
      report.failure = message;
      return report;
    }
    if (index < steps.size() - ownCount)
      continue;
    constexpr std::int64_t shown = 8;
    for (auto [k, value] : llvm::enumerate(values))
      report.values.push_back({results.size(), step.fetches[k],
                               displayName(value) + " " + spellElements(value, shown)});
    if (options.outputFolder.empty())
      values.clear();
    results.push_back(std::move(values));
  }
  if (!options.outputFolder.empty())
    if (llvm::Error error = writeResults(options.outputFolder, results))
      return error;
  return report;
}

} // namespace

llvm::Expected<RunReport> runModel(llvm::StringRef path, const RunOptions &options) {
  if (!options.scenario.empty() && !(options.signature.empty() && options.feeds.empty() &&
                                     options.fetches.empty() && options.targets.empty()))
    return llvm::createStringError("--scenario excludes --signature, --feed, --fetch and --run");
  llvm::Expected<std::unique_ptr<Runtime>> runtime = Runtime::open(options.settings);
  if (!runtime)
    return runtime.takeError();
  llvm::Expected<Model> model = openToRun(path);
  if (!model)
    return model.takeError();
  llvm::Expected<std::size_t> program = chooseProgram(*model, options.settings);
  if (!program)
    return program.takeError();

  Runnable runnable(*model, *program, model->file.path(), **runtime, options.settings);
  if (std::string prefix = options.settings.checkpoint.empty() ? checkpointBeside(*model) : "";
      !prefix.empty() && backend::hasSaver(runnable.subject)) {
    if (std::optional<RunFailure> failure = backend::attempt([&] { requireBesideModel(prefix); }))
      return llvm::createStringError(model->file.path() + ": " + failure->message());
    runnable.subject.files.checkpoint = prefix;
  }
  backend::ScenarioRunner runner(runnable.subject);

  llvm::Expected<Scenario> steps = options.scenario.empty()
                                       ? scenarioOfFlags(options, runner.entrances)
                                       : backend::readScenario(options.scenario);
  if (!steps)
    return steps.takeError();

  std::optional<llvm::Expected<RunReport>> report;
  if (std::optional<RunFailure> failure =
          backend::attempt([&] { report.emplace(play(runner, std::move(*steps), options)); }))
    return llvm::createStringError(model->file.path() + ": " + failure->message());
  if (*report) {
    if (std::optional<std::string> &failure = (*report)->failure)
      *failure = model->file.path() + ": " + *failure;
    (*report)->placement = (*runtime)->takeSummary();
  }
  return std::move(*report);
}

std::string describeOps() {
  backend::OpLibrary ops = backend::standardOps();
  std::map<llvm::StringRef, std::set<llvm::StringRef>> families;
  for (const auto &[name, entry] : ops.all())
    if (name != "call")
      families[entry.family].insert(name);
  families["Dataflow"] = {ops::ControlTrigger, ops::Enter,           ops::Exit,
                          ops::Merge,          ops::NextIteration,   ops::Placeholder,
                          ops::PlaceholderV2,  ops::RefEnter,        ops::RefExit,
                          ops::RefMerge,       ops::RefNextIteration};

  std::string page = "# Ops that can be run\n\n"
                     "Generated by `tf-tidy ops`. [Running models](running.md) says where they "
                     "differ from TensorFlow's.\n";
  for (const auto &[family, names] : families) {
    page += "\n## " + family.str() + "\n";
    constexpr std::size_t lineWidth = 100;
    std::size_t column = lineWidth;
    for (llvm::StringRef name : names) {
      std::string word = "`" + name.str() + "`";
      bool fits = column + 1 + word.size() <= lineWidth;
      column = (fits ? column + 1 : 0) + word.size();
      page += (fits ? " " : "\n") + word;
    }
    page += "\n";
  }
  return page;
}

} // namespace tftidy
