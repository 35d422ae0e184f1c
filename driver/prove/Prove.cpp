#include "driver/prove/Prove.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/structure/Names.h"
#include "analyzer/view/BuildGraph.h"
#include "driver/io/Failure.h"
#include "driver/io/OpenModel.h"
#include "driver/lint/FetchTracker.h"
#include "driver/prove/ProveModels.h"
#include "driver/settings/SettingsResolver.h"
#include "prover/Prover.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"

#include <set>

namespace tftidy {
namespace {

std::set<llvm::StringRef> tagsOf(const ImportedModule &program) {
  auto tags = llvm::split(program.tags, ',');
  return {tags.begin(), tags.end()};
}

SharedAnalyses newView(const ImportedModule &program, const Assumptions &assumptions) {
  struct View {
    View(const ImportedModule &program, const Assumptions &assumptions)
        : graph(buildGraph(*program.module, *program.ops)),
          analyses(*graph, assumptions, program.metaGraph.get()) {}

    std::unique_ptr<Graph> graph;
    Analyses analyses;
  };
  auto view = std::make_shared<View>(program, assumptions);
  return {view, &view->analyses};
}

SharedAnalyses viewOf(const ViewedModel &viewed, std::size_t index,
                      const Assumptions &assumptions) {
  // An analysis that ran out of budget is incomplete.
  if (index >= viewed.views.size() || viewed.views[index]->get<WorkBudget>().isSpent())
    return newView(viewed.model.programs[index], assumptions);
  Analyses &analyses = *viewed.views[index];
  analyses.get<WorkBudget>() = WorkBudget(analyses);
  return viewed.views[index];
}

/// Adds what one of several meta graphs gave. The first gap stands, unless a later one is certain.
void merge(Proof &whole, Proof part) {
  whole.stepCount += part.stepCount;
  whole.opCount += part.opCount;
  whole.variableCount += part.variableCount;
  for (std::string &assumption : part.assumptions)
    if (!llvm::is_contained(whole.assumptions, assumption))
      whole.assumptions.push_back(std::move(assumption));
  if (part.result > whole.result) {
    whole.result = part.result;
    whole.gap = std::move(part.gap);
  }
}

} // namespace

std::vector<SharedAnalyses> viewsForProof(const Model &model, const Assumptions &assumptions) {
  std::vector<SharedAnalyses> views;
  for (const ImportedModule &program : model.programs) {
    Analyses &analyses = *views.emplace_back(newView(program, assumptions));
    analyses.get<Names>();
    analyses.get<Steps>();
    analyses.get<Frames>();
    analyses.get<Shapes>();
  }
  return views;
}

llvm::Expected<Proof> proveModels(const ViewedModel &viewedOriginal, const ViewedModel &viewedFixed,
                                  const ResolvedSettings &settings) {
  const Model &original = viewedOriginal.model;
  const Model &fixed = viewedFixed.model;
  Proof whole{.original = original.file.path(),
              .fixed = fixed.file.path(),
              .result = Proof::Result::Proved};
  if (original.programs.empty() || original.programs.size() != fixed.programs.size())
    merge(whole, {.gap = {.subject = "the model",
                          .reason = "the files do not hold as many graphs, or hold none",
                          .inOriginal = pluralize(original.programs.size(), "graph"),
                          .inFixed = pluralize(fixed.programs.size(), "graph")}});

  FetchTracker fetches(settings);
  std::vector<bool> isTaken(fixed.programs.size());
  for (auto [turn, program] : llvm::enumerate(original.programs)) {
    SharedAnalyses before = viewOf(viewedOriginal, turn, settings.assumptions);
    fetches.add(*before);
    std::size_t index = 0;
    while (index < isTaken.size() &&
           (isTaken[index] || tagsOf(fixed.programs[index]) != tagsOf(program)))
      ++index;
    if (index == isTaken.size()) {
      merge(whole, {.gap = {.subject = "the meta graph " + quote(program.tags),
                            .reason = "the fixed model lacks it"}});
      continue;
    }
    isTaken[index] = true;
    const ImportedModule &counterpart = fixed.programs[index];
    SharedAnalyses after = viewOf(viewedFixed, index, settings.assumptions);
    Proof part = prover::prove({*program.module, *program.ops, *before},
                               {*counterpart.module, *counterpart.ops, *after});
    if (original.programs.size() > 1)
      part.gap.subject += formatMessage(" (meta graph {0})", quote(program.tags));
    merge(whole, std::move(part));
  }
  if (!original.programs.empty())
    if (llvm::Error error = fetches.finish())
      return error;
  if (!whole.holds())
    return Proof{
        .original = whole.original, .fixed = whole.fixed, .result = whole.result, .gap = whole.gap};
  return whole;
}

llvm::Expected<Proof> prove(llvm::StringRef original, llvm::StringRef fixed,
                            const CheckOptions &options) {
  llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options);
  if (!resolver)
    return resolver.takeError();
  ResolvedSettings settings = resolver->settingsFor(ModelFile::nameOf(original));
  llvm::Expected<Model> before = openModel(original, {.customOps = settings.customOps.get()});
  if (!before)
    return before.takeError();
  llvm::Expected<Model> after = openModel(fixed, before->options);
  if (!after)
    return after.takeError();

  llvm::Expected<Proof> proof = proveModels({*before}, {*after}, settings);
  if (!proof)
    return toError(failureOf(before->file.path(), proof.takeError()));
  if (options.exitsAfterwards)
    for (Model *model : {&*before, &*after})
      llvm::BuryPointer(std::make_unique<Model>(std::move(*model)));
  return proof;
}

} // namespace tftidy
