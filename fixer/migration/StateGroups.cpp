#include "fixer/migration/StateGroups.h"

#include "analyzer/state/Resources.h"
#include "analyzer/view/Prefetched.h"

#include "llvm/ADT/IntEqClasses.h"

namespace tftidy {

StateGroups::StateGroups(Analyses &analyses) : groupOf(analyses.graph) {
  const Graph &graph = analyses.graph;
  llvm::IntEqClasses classes(graph.nodes.size());
  std::vector<const Node *> members;
  for (const Node *node : prefetchedWithEdges(graph.nodes)) {
    bool isMember = llvm::any_of(node->outputs, std::mem_fn(&Value::isRef));
    for (const Input &input : node->inputs) {
      isMember |= input.wantsRef();
      if (input.wantsRef() && input.value->isRef())
        classes.join(node->id, input.value->node->id);
    }
    if (isMember)
      members.push_back(node);
  }
  for (const Resource &resource : analyses.get<Resources>().all())
    for (const Node *other : llvm::drop_begin(resource.declarations))
      classes.join(resource.declaration().id, other->id);

  classes.compress();
  std::vector<StateGroup *> byClass(classes.getNumClasses());
  for (const Node *node : members) {
    StateGroup *&group = byClass[classes[node->id]];
    if (!group)
      group = &groups.emplace_back(StateGroup{.id = static_cast<std::uint32_t>(groups.size())});
    group->members.push_back(node);
    groupOf[*node] = group;
  }
}

} // namespace tftidy
