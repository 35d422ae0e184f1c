#pragma once

#include "analyzer/DisplayNames.h"
#include "fixer/Edits.h"
#include "fixer/Unfreeze.h"

namespace tftidy {

inline FixPlan planRepair(const FixRequest &repair, Analyses &analyses) {
  using Kind = FixRequest::Kind;
  auto nodes = nodesOf(repair, analyses.graph);
  auto refuse = [](std::string reason) { return FixPlan{{Verdict::Level::Refused, reason}, ""}; };
  switch (repair.kind) {
  case Kind::Unfreeze:
    return planUnfreezing(nodes);
  case Kind::ReplaceClassEntry:
    if (repair.subject == repair.replacement)
      return {{}, "make `_class` a list"};
    return {{},
            repair.replacement.empty()
                ? formatMessage("remove {0} from `_class`", quote(repair.subject))
                : formatMessage("change {0} to {1} in `_class`", quote(repair.subject),
                                quote(repair.replacement))};
  case Kind::RemoveAttribute:
    return {{}, formatMessage("remove the attribute {0}", quote(repair.subject))};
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
  case Kind::RemoveReferences:
    for (const Reference &reference : analyses.graph.references)
      if (reference.node == nodes.front() && reference.kind != ReferenceKind::CollectionEntry)
        return refuse("only an entry of a list of nodes can be removed");
    return {{}, "remove the entry"};
  default:
    return {{}, repair.description};
  }
}

inline Edit editFor(const FixRequest &repair) {
  using Kind = FixRequest::Kind;
  switch (repair.kind) {
  case Kind::Unfreeze:
    return [](const EditContext &context) { unfreeze(context.nodes, context.ops, context.patch); };
  case Kind::ReplaceClassEntry:
    return replaceClassEntry(repair.subject, repair.replacement);
  case Kind::RemoveAttribute:
    return removeAttribute(repair.subject);
  case Kind::SetSharedName:
    return editEach([](NodeEdit &node, mlir::Builder &builder) {
      node.attributes.set("shared_name", builder.getStringAttr(*node.name));
    });
  case Kind::ClearDevice:
    return clearDevice();
  case Kind::SortInputs:
    return editEach([](NodeEdit &, mlir::Builder &) {});
  case Kind::AddControlEdges:
    return addControlEdges;
  case Kind::RemoveReferences:
    return [](const EditContext &context) {
      for (const Reference &reference : context.patch.graph.references)
        if (reference.node == context.nodes.front())
          context.patch.redirect(reference, std::nullopt);
    };
  default:
    return repair.edit;
  }
}

inline void addRepair(const FixRequest &repair, Analyses &analyses, OpTable &ops, Patch &patch) {
  editFor(repair)({nodesOf(repair, analyses.graph), patch, ops});
}

} // namespace tftidy
