#include "driver/Verify.h"

#include "analyzer/order/Steps.h"
#include "backend/verify/Verifier.h"
#include "driver/Runnable.h"
#include "driver/VerifyModels.h"

namespace tftidy {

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
  llvm::Expected<std::size_t> program = chooseProgram(original, settings.tags);
  if (!program)
    return program.takeError();
  llvm::Expected<std::size_t> counterpart = chooseProgram(fixed, settings.tags);
  if (!counterpart)
    return counterpart.takeError();
  std::optional<backend::Scenario> scenario;
  if (!options.scenario.empty())
    if (llvm::Error error = backend::readScenario(options.scenario).moveInto(scenario))
      return error;

  Runnable before(original, *program, original.file.path(), other ? *other : **runtime, settings);
  Runnable after(fixed, *counterpart, fixedSource, **runtime, settings);
  Verification report{.original = original.file.path(),
                      .fixed = fixed.file.path(),
                      .device = (other ? other->machine.name() + " against " : "") +
                                (*runtime)->machine.name(),
                      .rtol = options.rtol,
                      .atol = options.atol};
  backend::Changes changes(*before.graph, *after.graph);
  backend::Trials trials;
  if (scenario) {
    trials = backend::trialsOf(*scenario, settings.seed);
  } else if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
               Analyses analyses(*before.graph, assumptions);
               trials = backend::inventTrials(before.subject, analyses.get<Steps>(),
                                              {*after.graph, after.subject.signatures}, changes,
                                              settings.seed);
             })) {
    return llvm::createStringError(report.original + ": " + failure->message());
  }
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        backend::verify(before.subject, after.subject, changes, trials,
                        {options.rtol, options.atol}, report);
      }))
    return llvm::createStringError(failure->message());

  if (original.programs.size() > 1)
    report.notes.push_back(say("only the meta graph {0} was run; --tags chooses another",
                               quote(original.programs[*program].tags)));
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
