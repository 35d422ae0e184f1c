#include "fixer/migration/MigrationScopes.h"

#include "analyzer/state/Aliases.h"
#include "analyzer/structure/Topology.h"

namespace tftidy {

MigrationScopes::MigrationScopes(Analyses &analyses) {
  const auto &groups = analyses.get<StateGroups>();
  const auto &aliases = analyses.get<Aliases>();
  scopes.resize(groups.all().size());
  auto add = [&](const Node *node, const Node &member) {
    if (const StateGroup *group = groups.of(member))
      if (auto &scope = scopes[group->id]; scope.empty() || scope.back() != node)
        scope.push_back(node);
  };
  for (const Body &body : analyses.graph.bodies) {
    for (const Node *node : analyses.get<Topology>().order(body)) {
      add(node, *node);
      for (const Input &input : node->inputs) {
        if (input.value->isRef())
          add(node, *input.value->node);
        else if (ResourceSet variables = aliases.of(*input.value); !variables.known.empty())
          add(node, variables.known.front()->declaration());
      }
    }
  }
}

} // namespace tftidy
