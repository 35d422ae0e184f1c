#include "driver/check/Confirm.h"

#include "analyzer/order/Steps.h"
#include "driver/run/Runnable.h"
#include "verify/Witness.h"

namespace tftidy {
namespace {

bool isRace(const Finding &finding) {
  return llvm::is_contained({"order-read-write", "order-write-write", "order-initializer-race",
                             "order-unordered-effects"},
                            finding.rule);
}

/// Steps are generated to reach these, as they are to reach what a fix has changed.
std::vector<const Node *> racersOf(const FileReport &report, std::size_t program,
                                   const Graph &graph) {
  std::vector<const Node *> nodes;
  for (const Finding &finding : report.findings)
    if (finding.program == program && isRace(finding) && finding.repair)
      for (std::uint32_t id : finding.repair->nodes)
        nodes.push_back(graph.nodes[id]);
  return nodes;
}

std::string noteFor(const Finding &race, const backend::LoadedModel &loaded,
                    const backend::TestPlan &plan) {
  // A race that an edge would settle asks for that edge, which names its two nodes.
  if (!race.repair)
    backend::fail("loop iterations and replicas are run one after another here");
  const Node &first = *loaded.graph.nodes[race.repair->nodes[0]];
  const Node &second = *loaded.graph.nodes[race.repair->nodes[1]];
  auto [step, difference] = backend::findWitness(loaded, plan, first, second);
  return formatMessage("confirmed in {0}: {1} is {2} if {3} runs first, and {4} if {5} does", step,
                       difference.what, difference.first, first, difference.second, second);
}

} // namespace

llvm::Error confirmRaces(FileReport &report, const Model &model, const Assumptions &assumptions,
                         const RunSettings &settings) {
  if (llvm::none_of(report.findings, isRace))
    return llvm::Error::success();
  llvm::Expected<std::unique_ptr<Runtime>> runtime = Runtime::open(settings);
  if (!runtime)
    return runtime.takeError();

  for (std::size_t program = 0; program < model.programs.size(); ++program) {
    Runnable runnable(model, program, model.file.path(), **runtime, settings);
    const backend::LoadedModel &loaded = runnable.subject;
    std::optional<backend::TestPlan> plan;
    for (Finding &finding : report.findings) {
      if (finding.program != program || !isRace(finding))
        continue;
      std::string note;
      if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
            Analyses analyses(loaded.graph, assumptions);
            if (!plan)
              plan = backend::generateTests(
                  loaded, analyses.get<Steps>(), {loaded.graph, loaded.signatures},
                  backend::Changes(racersOf(report, program, loaded.graph)), settings.seed);
            note = noteFor(finding, loaded, *plan);
          }))
        note = "not confirmed: " + failure->message();
      finding.related.push_back({finding.place, std::move(note)});
    }
  }
  return llvm::Error::success();
}

} // namespace tftidy
