#include "driver/lower/Lower.h"

#include "analyzer/order/Steps.h"
#include "backend/cpu/CpuDevice.h"
#include "backend/gpu/Listing.h"
#include "backend/ops/Families.h"
#include "driver/run/Runnable.h"
#include "verify/ModelUnderTest.h"

#include "llvm/ADT/StringSwitch.h"

namespace tftidy {
namespace {

using Stage = backend::Listing::Stage;

backend::TestPlan generateTests(const backend::LoadedModel &loaded, std::uint64_t seed) {
  Assumptions none;
  Analyses analyses(loaded.graph, none);
  return backend::generateTests(loaded, analyses.get<Steps>(), {loaded.graph, loaded.signatures},
                                backend::Changes(loaded.graph, loaded.graph), seed);
}

/// Returns the number of steps that ran to their end.
unsigned play(const backend::LoadedModel &loaded, const backend::TestPlan &plan, std::uint64_t seed,
              std::vector<std::string> &gaps) {
  for (const Verification::Step &step : plan.leftOut)
    gaps.push_back(formatMessage("{0} was left out: {1}", step.title, step.detail));
  backend::ModelUnderTest side(loaded, seed);
  unsigned played = 0;
  for (const backend::Trial &trial : plan.trials) {
    if (std::optional<backend::RunFailure> failure = side.play(trial).failure)
      gaps.push_back(formatMessage("{0} failed: {1}", trial.step.title, failure->message()));
    else
      ++played;
  }
  return played;
}

} // namespace

llvm::Expected<Lowered> lower(llvm::StringRef path, const LowerOptions &options) {
  const RunSettings &settings = options.settings;
  llvm::Expected<Model> model = openToRun(path);
  if (!model)
    return model.takeError();
  llvm::Expected<std::size_t> program = chooseProgram(*model, settings);
  if (!program)
    return program.takeError();
  std::optional<backend::Scenario> scenario;
  if (!options.scenario.empty())
    if (llvm::Error error = backend::readScenario(options.scenario).moveInto(scenario))
      return error;

  backend::Listing listing(llvm::StringSwitch<Stage>(options.stage)
                               .Case("llvm", Stage::Llvm)
                               .Case("gpu", Stage::Gpu)
                               .Case("ptx", Stage::Ptx)
                               .Default(Stage::Linalg));
  Runtime runtime{backend::standardOps(),
                  {backend::makeCpuDevice(/*usesLibrary=*/false),
                   listing.isForGpu() ? listing.makeListener() : nullptr, memoryLimitOf(settings)}};
  if (!listing.isForGpu())
    runtime.machine.onLaunch = [&](const backend::Launch &launch) { listing.add(launch); };
  Runnable runnable(*model, *program, model->file.path(), runtime, settings);

  Lowered lowered;
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        backend::TestPlan plan = scenario ? backend::testPlanOf(*scenario, settings.seed)
                                          : generateTests(runnable.subject, settings.seed);
        if (play(runnable.subject, plan, settings.seed, lowered.gaps) == 0)
          backend::fail("no step of it can be run{0}",
                        lowered.gaps.empty() ? "" : ": " + lowered.gaps.front());
        lowered.text = listing.print(options.capability);
      }))
    return llvm::createStringError(model->file.path() + ": " + failure->message());
  return lowered;
}

} // namespace tftidy
