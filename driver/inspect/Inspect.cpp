#include "driver/inspect/Inspect.h"

#include "analyzer/view/BuildGraph.h"
#include "driver/inspect/InspectParts.h"
#include "driver/lint/FetchTracker.h"
#include "driver/settings/SettingsResolver.h"
#include "formats/ReadError.h"
#include "formats/detect/VersionFolders.h"
#include "importers/Model.h"
#include "rules/Engine.h"

#include <set>

namespace tftidy {
namespace {

/// More would be too many to read, and slow to lay out.
constexpr std::size_t mostDrawn = 200;

using Visitor = llvm::function_ref<void(Analyses &analyses, llvm::StringRef metaGraph)>;

llvm::Error visitPrograms(llvm::StringRef path, bool splitInputFile,
                          const ResolvedSettings &settings, Visitor visit) {
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  if (!file)
    return file.takeError();
  llvm::Expected<Model> model =
      importModel(std::move(*file), {splitInputFile, settings.customOps.get()});
  if (!model)
    return model.takeError();
  for (const Remark &remark : model->remarks)
    if (remark.kind == Remark::Kind::InvalidMlir)
      return readError(remark.message, remark.position.line, remark.position.column);

  FetchTracker fetches(settings);
  for (ImportedModule &program : model->programs) {
    std::unique_ptr<Graph> graph = buildGraph(*program.module, *program.ops);
    Analyses analyses(*graph, settings.assumptions, program.metaGraph.get());
    fetches.add(analyses);
    visit(analyses, program.tags);
  }
  return fetches.finish();
}

llvm::Error forEachProgram(llvm::StringRef path, const CheckOptions &options, Visitor visit) {
  llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options);
  if (!resolver)
    return resolver.takeError();
  return llvm::handleErrors(
      visitPrograms(path, options.splitInputFile, resolver->settingsFor(ModelFile::nameOf(path)),
                    visit),
      [&](const ReadError &error) {
        std::string line = error.line == 0 ? "" : ":" + std::to_string(error.line);
        return llvm::createStringError(ModelFile::nameOf(path) + line + ": " + error.cause);
      });
}

std::vector<const Node *> nodesNamed(llvm::StringRef name, const Graph &graph) {
  std::vector<const Node *> nodes;
  llvm::copy_if(graph.nodes, std::back_inserter(nodes),
                [&](const Node *node) { return node->hasName && node->name == name; });
  return nodes;
}

std::vector<const Node *> nodesOfFindings(const rules::Selection &selection, llvm::StringRef name,
                                          Analyses &analyses) {
  std::vector<Finding> findings;
  selection.run(analyses, findings);
  auto keyOf = [](const ModelLocation &place) {
    return std::tuple(place.node, place.function, place.position);
  };
  std::set<decltype(keyOf({}))> keys;
  for (const Finding &finding : findings) {
    auto places =
        llvm::map_to_vector(finding.related, [](const RelatedLocation &r) { return r.place; });
    places.push_back(finding.place);
    if (name.empty() ||
        llvm::any_of(places, [&](const ModelLocation &p) { return p.node == name; }))
      for (const ModelLocation &place : places)
        keys.insert(keyOf(place));
  }
  std::vector<const Node *> nodes;
  llvm::copy_if(analyses.graph.nodes, std::back_inserter(nodes),
                [&](const Node *node) { return keys.contains(keyOf(rules::locationOf(*node))); });
  return nodes;
}

llvm::Expected<Inspection> gather(llvm::StringRef path, const CheckOptions &options,
                                  bool withShapes) {
  Inspection inspection{.path = ModelFile::nameOf(path)};
  std::vector<std::string> versions = versionFoldersOf(path);
  for (const std::string &model : versions.empty() ? std::vector{path.str()} : versions) {
    auto add = [&](Analyses &analyses, llvm::StringRef tags) {
      ProgramFacts &facts = inspection.programs.emplace_back(factsOf(analyses));
      facts.metaGraph = tags;
      facts.overview = overviewOf(analyses);
      facts.path = versions.empty() ? "" : ModelFile::nameOf(model);
      if (withShapes)
        facts.shapes = shapesOf(analyses);
    };
    if (llvm::Error error = forEachProgram(model, options, add))
      return error;
  }
  return inspection;
}

} // namespace

llvm::Expected<Inspection> inspect(llvm::StringRef path, const CheckOptions &options) {
  return gather(path, options, /*withShapes=*/false);
}

llvm::Expected<Inspection> inspectWithShapes(llvm::StringRef path, const CheckOptions &options) {
  return gather(path, options, /*withShapes=*/true);
}

llvm::Expected<std::vector<Overview>> overviewsOf(llvm::StringRef path,
                                                  const CheckOptions &options) {
  std::vector<Overview> overviews;
  if (llvm::Error error = forEachProgram(path, options, [&](Analyses &analyses, llvm::StringRef) {
        overviews.push_back(overviewOf(analyses));
      }))
    return error;
  return overviews;
}

llvm::Expected<Neighbourhood> neighbourhoodOf(llvm::StringRef path, const Focus &focus,
                                              const CheckOptions &options) {
  llvm::Expected<rules::Selection> selection = rules::Selection::make(
      focus.rule.empty() ? "*" : focus.rule, {}, rulesWith(options.extraRules));
  if (!selection)
    return selection.takeError();

  Neighbourhood drawing;
  if (llvm::Error error = forEachProgram(path, options, [&](Analyses &analyses, llvm::StringRef) {
        addSurroundings(drawing,
                        focus.rule.empty() ? nodesNamed(focus.node, analyses.graph)
                                           : nodesOfFindings(*selection, focus.node, analyses),
                        focus.radius, analyses, mostDrawn);
      }))
    return error;
  if (!drawing.nodes.empty())
    return drawing;
  std::string node = focus.node.empty() ? "a node" : quote(focus.node);
  return llvm::createStringError(
      ModelFile::nameOf(path) + ": " +
      (focus.rule.empty() ? "no node is named " + node
                          : "no finding of " + quote(focus.rule) + " is about " + node));
}

} // namespace tftidy
