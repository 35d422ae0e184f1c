#pragma once

#include "analyzer/Analyses.h"
#include "analyzer/structure/Names.h"
#include "analyzer/view/BuildGraph.h"
#include "importers/Model.h"
#include "test/formats/Scratch.h"

#include <gmock/gmock.h>

namespace tftidy {

/// A NodeDef as text. `rest` is any more of its fields.
inline std::string nodeText(const std::string &name, const std::string &op,
                            const std::vector<std::string> &inputs = {},
                            const std::string &rest = "") {
  std::string text = "node { name: '" + name + "' op: '" + op + "' ";
  for (const std::string &input : inputs)
    text += "input: '" + input + "' ";
  return text + rest + " }\n";
}

inline std::string attributeText(const std::string &key, const std::string &value) {
  return "attr { key: '" + key + "' value { " + value + " } } ";
}

/// The first program of a model that is given as text, with its view and its analyses.
class Analysed {
public:
  explicit Analysed(llvm::StringRef text, Assumptions given = {})
      : model(llvm::cantFail(
            importModel(llvm::cantFail(ModelFile::open(Scratch().write("model", text)))))),
        graph(buildGraph(*model.programs.at(0).module, *model.programs.at(0).ops)),
        assumptions(std::move(given)),
        analyses(*graph, assumptions, model.programs.at(0).metaGraph.get()) {}

  template <typename Analysis>
  Analysis &get() {
    return analyses.get<Analysis>();
  }

  /// The first node of that name, in any body.
  const Node &operator[](llvm::StringRef name) const {
    auto found = llvm::find_if(graph->nodes, [&](const Node *node) { return node->name == name; });
    return *graph->nodes.at(found - graph->nodes.begin());
  }

  Model model;
  std::unique_ptr<Graph> graph;
  Assumptions assumptions;
  Analyses analyses;
};

} // namespace tftidy
