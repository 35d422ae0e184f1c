#include "driver/check/Drawings.h"

#include "analyzer/view/BuildGraph.h"
#include "driver/inspect/InspectParts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace tftidy {

/// Each costs a look at every edge of its nodes, and a few kilobytes of the report.
static constexpr std::size_t mostOfEachRule = 50;
static constexpr std::size_t mostOwnNodes = 8;
static constexpr std::size_t mostNeighbours = 4;

static std::shared_ptr<Neighbourhood> drawingOf(const Finding &finding, Analyses &analyses) {
  llvm::SmallSetVector<const Node *, mostOwnNodes> own;
  own.insert(analyses.graph.nodes[*finding.place.id]);
  for (const RelatedLocation &related : finding.related)
    if (related.place.id && own.size() < mostOwnNodes)
      own.insert(analyses.graph.nodes[*related.place.id]);
  auto drawing = std::make_shared<Neighbourhood>();
  addSurroundings(*drawing, own.getArrayRef(), /*radius=*/1, analyses, own.size() + mostNeighbours);
  return drawing;
}

void addDrawings(FileReport &report, Model &model) {
  llvm::StringMap<std::size_t> drawn;
  std::map<std::uint32_t, std::vector<Finding *>> byProgram;
  for (Finding &finding : report.findings)
    if (finding.place.id && ++drawn[finding.rule] <= mostOfEachRule)
      byProgram[finding.program].push_back(&finding);

  Assumptions none;
  for (const auto &[index, findings] : byProgram) {
    // A second view of a program has the same ids.
    ImportedModule &program = model.programs[index];
    std::unique_ptr<Graph> graph = buildGraph(*program.module, *program.ops);
    Analyses analyses(*graph, none);
    for (Finding *finding : findings)
      finding->drawing = drawingOf(*finding, analyses);
  }
}

} // namespace tftidy
