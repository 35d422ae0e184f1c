#include "driver/export/Comparison.h"

#include "backend/tensor/Arrays.h"
#include "driver/run/Runnable.h"
#include "verify/InputSearch.h"
#include "verify/Outcome.h"

namespace tftidy {
namespace {

using backend::ScenarioStep;
using Evidence = ExportReport::Evidence;

/// Each is another chance to take the other branch of a cond.
constexpr unsigned rounds = 6;

bool drawsInFunction(const Graph &graph) {
  return llvm::any_of(graph.nodes, [](const Node *node) {
    return node->has(Trait::Random) && node->body->kind != BodyKind::Graph;
  });
}

std::optional<backend::Difference> firstDifference(const ScenarioStep &step,
                                                   llvm::ArrayRef<backend::Tensor> first,
                                                   llvm::ArrayRef<backend::Tensor> second) {
  for (auto [key, a, b] : llvm::zip_equal(step.fetches, first, second))
    if (auto difference = backend::compare("output " + quote(key), a, b, {}))
      return difference;
  return std::nullopt;
}

class Comparer {
public:
  Comparer(const Original &original, const backend::LoadedModel &before,
           const backend::LoadedModel &after, std::uint64_t seed)
      : original(original), after(after), seed(seed), changes(after.graph.nodes),
        search(after, changes, seed), first(before), second(after) {
    for (const ScenarioStep &step : first.loadingSteps())
      first.play(step, seed);
    if (!original.initializers.empty())
      first.play(
          {.title = "initialising the original", .feeds = pins(), .targets = original.initializers},
          seed);
    for (const ScenarioStep &step : second.loadingSteps()) {
      second.play(step, seed);
      std::ignore = search.prepare(step);
    }
  }

  /// How the signature differs, or "". Throws if that cannot be told.
  std::string compare(const std::string &name) {
    const backend::Signature &signature = after.signatures.at(name);
    ScenarioStep request{.title = "signature " + quote(name), .signature = name};
    llvm::append_range(request.fetches, llvm::make_first_range(signature.outputs));
    backend::InputSearch::Result best = search.findInputs(request);
    if (best.failure)
      backend::failMachine("{0}: {1}", request.title, best.failure->message());
    for (const Node *node : best.recipe.standIns)
      backend::failMachine("{0} is {1}, which cannot be run", *node, withArticle(node->op->name));

    model::Signature old(original.signatures.at(name));
    bool isEvidence = false;
    for (unsigned round = 0; round < rounds; ++round) {
      ScenarioStep step = best.recipe.instantiate(after.machine, seed, round);
      std::vector<backend::Tensor> wanted;
      std::vector<backend::Tensor> got;
      auto failure =
          backend::attempt([&] { wanted = first.play(translate(step, signature, old), seed); });
      auto ownFailure = backend::attempt([&] { got = second.play(step, seed); });
      if (failure)
        continue;
      if (ownFailure)
        return request.title + " fails where the original does not: " + ownFailure->message();
      if (std::optional<backend::Difference> difference = firstDifference(step, wanted, got)) {
        // A random op draws other numbers once it is in a function.
        if (!drawsInFunction(after.graph) ||
            !(dependsOnSeed(second, step, got) ||
              dependsOnSeed(first, translate(step, signature, old), wanted)))
          return request.title + ": " + backend::formatDifference(*difference);
        ++randomRuns;
        continue;
      }
      if (llvm::none_of(wanted, backend::hasNan)) {
        isEvidence = true;
        values += wanted.size();
      }
    }
    if (!isEvidence)
      backend::failMachine("{0} fails, gives NaNs or is random on each input that was tried",
                           request.title);
    return "";
  }

  std::size_t values = 0;
  std::size_t randomRuns = 0;

private:
  bool dependsOnSeed(backend::ScenarioRunner &runner, const ScenarioStep &step,
                     llvm::ArrayRef<backend::Tensor> values) const {
    return llvm::any_of(llvm::seq(1U, rounds), [&](unsigned offset) {
      return firstDifference(step, values, runner.play(step, seed + offset)).has_value();
    });
  }

  std::vector<ScenarioStep::Feed> pins() const {
    std::vector<ScenarioStep::Feed> feeds;
    feeds.reserve(original.constants.size());
    for (const auto &[name, value] : original.constants)
      feeds.push_back({name, backend::decodeTensor(value, [&](auto dtype, const auto &shape) {
                         return after.machine.allocate(dtype, shape);
                       })});
    return feeds;
  }

  /// The same request, in the names of the original's tensors.
  ScenarioStep translate(const ScenarioStep &step, const backend::Signature &signature,
                         const model::Signature &old) const {
    auto nameOf = [](llvm::ArrayRef<model::SignatureTensor> tensors, const std::string &key) {
      for (const model::SignatureTensor &tensor : tensors)
        if (auto found = tensor.graphTensors.find(key); found != tensor.graphTensors.end())
          return found->second;
      return key;
    };
    ScenarioStep translated{.title = step.title, .feeds = pins()};
    for (const auto &[name, value] : step.feeds) {
      auto input = llvm::find_if(signature.inputs, [&, &fed = name](const auto &entry) {
        return entry.first == fed || entry.second == fed || entry.second == fed + ":0";
      });
      translated.feeds.push_back(
          {input == signature.inputs.end() ? name : nameOf(old.inputs, input->first), value});
    }
    for (const std::string &key : step.fetches)
      translated.fetches.push_back(nameOf(old.outputs, key));
    return translated;
  }

  const Original &original;
  const backend::LoadedModel &after;
  std::uint64_t seed;
  backend::Changes changes;
  backend::InputSearch search;
  backend::ScenarioRunner first;
  backend::ScenarioRunner second;
};

} // namespace

void compareByRunning(const Original &original, const Model &result, const RunSettings &settings,
                      ExportReport &report) {
  llvm::Expected<std::unique_ptr<Runtime>> runtime = Runtime::open(settings);
  if (!runtime) {
    report.comparison = llvm::toString(runtime.takeError());
    return;
  }
  RunSettings ownCheckpoint = settings;
  ownCheckpoint.checkpoint.clear();
  Runnable before(original.model, original.program, original.model.file.path(), **runtime,
                  settings);
  Runnable after(result, 0, result.file.path(), **runtime, ownCheckpoint);
  if (!original.assets.empty())
    before.subject.files.assets = original.assets;

  std::optional<backend::RunFailure> failure = backend::attempt([&] {
    Comparer comparer(original, before.subject, after.subject, settings.seed);
    for (const std::string &name : llvm::make_first_range(original.signatures)) {
      report.comparison = comparer.compare(name);
      if (!report.comparison.empty()) {
        report.evidence = Evidence::Different;
        return;
      }
    }
    if (comparer.randomRuns > 0)
      report.notes.push_back(formatMessage(
          "{0} drew random numbers inside a cond or a loop, and could not be compared",
          pluralize(comparer.randomRuns, "run")));
    report.evidence = Evidence::Runs;
    report.comparison = formatMessage("{0} of {1} had the original's bits, on generated inputs",
                                      pluralize(comparer.values, "value"),
                                      pluralize(original.signatures.size(), "signature"));
  });
  if (failure)
    report.comparison = failure->message();
}

} // namespace tftidy
