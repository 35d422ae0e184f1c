#include "fixer/Repairs.h"

#include "analyzer/Spell.h"
#include "fixer/Unfreeze.h"

namespace tftidy {
namespace {

using Kind = Repair::Kind;

llvm::SmallVector<const Node *> nodesOf(const Repair &repair, const Graph &graph) {
  return llvm::map_to_vector(repair.nodes, [&](std::uint32_t id) { return graph.nodes[id]; });
}

Plan refuse(std::string reason) { return {{Verdict::Level::Refused, std::move(reason)}, ""}; }

Plan planControlEdges(llvm::ArrayRef<const Node *> ends, Analyses &analyses) {
  const Frames &frames = analyses.get<Frames>();
  for (std::size_t index = 0; index < ends.size(); index += 2) {
    const Node &from = *ends[index];
    const Node &to = *ends[index + 1];
    if (frames.of(from) != frames.of(to) || to.role() == Role::Enter || to.role() == Role::Exit)
      return refuse(say("{0} and {1} are not in the same loop", from, to));
    if (!analyses.get<Branches>().implies(to, from))
      return refuse(say("{0} does not always run, and {1} would be skipped with it", from, to));
    if (analyses.get<HappensBefore>().isBefore(to, from))
      return refuse(say("{0} waits for {1} already", from, to));
  }
  return {{},
          say("make {0} wait for {1}{2}", *ends[1], *ends[0],
              ends.size() > 2 ? ", and likewise for the others" : "")};
}

Plan planReferenceRemoval(const Node &missing, const Graph &graph) {
  for (const Reference &reference : graph.references)
    if (reference.node == &missing && reference.kind != ReferenceKind::CollectionEntry)
      return refuse("only an entry of a list of nodes can be removed");
  return {{}, "remove the entry"};
}

void replaceClassEntry(Draft &draft, const Repair &repair, mlir::Builder &builder) {
  llvm::SmallVector<mlir::Attribute> entries;
  if (auto list = mlir::dyn_cast_if_present<mlir::ArrayAttr>(draft.attributes.get("_class")))
    entries.assign(list.begin(), list.end());
  if (!draft.plainClass.empty())
    entries.push_back(builder.getStringAttr(std::exchange(draft.plainClass, "")));
  llvm::erase(entries, builder.getStringAttr(repair.subject));
  if (mlir::Attribute added = builder.getStringAttr(repair.replacement);
      !repair.replacement.empty() && !llvm::is_contained(entries, added))
    entries.push_back(added);
  if (entries.empty())
    draft.attributes.erase("_class");
  else
    draft.attributes.set("_class", builder.getArrayAttr(entries));
}

} // namespace

Plan planRepair(const Repair &repair, Analyses &analyses) {
  llvm::SmallVector<const Node *> nodes = nodesOf(repair, analyses.graph);
  if (repair.kind == Kind::RemoveReferences)
    return planReferenceRemoval(*nodes.front(), analyses.graph);
  for (const Node *node : nodes)
    if (!canEdit(*node) || !node->isOp())
      return refuse(say("{0} cannot be rewritten in this form", *node));

  switch (repair.kind) {
  case Kind::Unfreeze:
    return planUnfreezing(nodes);
  case Kind::ReplaceClassEntry:
    if (repair.subject == repair.replacement)
      return {{}, "make `_class` a list"};
    return {{},
            repair.replacement.empty() ? say("remove {0} from `_class`", quote(repair.subject))
                                       : say("change {0} to {1} in `_class`", quote(repair.subject),
                                             quote(repair.replacement))};
  case Kind::RemoveAttribute:
    return {{}, say("remove the attribute {0}", quote(repair.subject))};
  case Kind::SetSharedName:
    if (!llvm::all_of(nodes, [](const Node *node) { return node->hasName; }))
      return refuse("the nodes have no names of their own");
    return {{}, "give each node its own name as its `shared_name`"};
  case Kind::ClearDevice:
    return {{}, "clear the device"};
  case Kind::SortInputs:
    return {{}, "move the control inputs to the end"};
  case Kind::AddControlEdges:
    return planControlEdges(nodes, analyses);
  case Kind::MigrateState:
  case Kind::RemoveReferences:
    break;
  }
  llvm_unreachable("this kind of repair is planned elsewhere");
}

void addRepair(const Repair &repair, Analyses &analyses, OpTable &ops, Patch &patch) {
  llvm::SmallVector<const Node *> nodes = nodesOf(repair, analyses.graph);
  auto editEach = [&](llvm::function_ref<void(Draft &)> change) {
    for (const Node *node : nodes)
      change(patch.edit(*node));
  };
  switch (repair.kind) {
  case Kind::Unfreeze:
    return unfreeze(nodes, ops, patch);
  case Kind::ReplaceClassEntry:
    return editEach([&](Draft &draft) { replaceClassEntry(draft, repair, patch.builder); });
  case Kind::RemoveAttribute:
    return editEach([&](Draft &draft) { draft.attributes.erase(repair.subject); });
  case Kind::SetSharedName:
    return editEach([&](Draft &draft) {
      draft.attributes.set("shared_name", patch.builder.getStringAttr(*draft.name));
    });
  case Kind::ClearDevice:
    return editEach([](Draft &draft) { draft.device = ""; });
  case Kind::SortInputs: // An edited node always has its control inputs last.
    return editEach([](Draft &) {});
  case Kind::AddControlEdges:
    for (std::size_t index = 0; index < nodes.size(); index += 2)
      patch.edit(*nodes[index + 1]).controls.emplace_back(nodes[index]);
    return;
  case Kind::RemoveReferences:
    for (const Reference &reference : analyses.graph.references)
      if (reference.node == nodes.front())
        patch.redirect(reference, std::nullopt);
    return;
  case Kind::MigrateState:
    break;
  }
  llvm_unreachable("a migration is no small repair");
}

} // namespace tftidy
