#include "analyzer/structure/Loader.h"

namespace tftidy {

Loader::Loader(const Graph &graph) : LoadSequence(graph.references, graph.traits.isLoadedAsAWhole) {
  for (const Reference *field : defaultSaverFields)
    savedByDefault.push_back(field->node);
}

} // namespace tftidy
