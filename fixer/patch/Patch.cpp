#include "fixer/patch/Patch.h"

#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/structure/Names.h"
#include "dialects/tfpb/Tfpb.h"
#include "fixer/patch/Appliers.h"
#include "support/UniqueName.h"

namespace tftidy {

Patch::Patch(Analyses &analyses, mlir::MLIRContext *context)
    : graph(analyses.graph), builder(context), analyses(analyses), edits(graph), addedNames(graph) {
}

NodeEdit &Patch::newEdit(const Node &anchor, InsertionPoint side) {
  auto *edit = new (storage.Allocate())
      NodeEdit{.anchor = &anchor, .side = side, .index = static_cast<std::uint32_t>(drafts.size())};
  drafts.push_back(edit);
  return *edit;
}

NodeEdit &Patch::edit(const Node &node) {
  if (edits[node])
    return *edits[node];
  assert(canEdit(node) && "a fix of such a node is refused when it is planned");
  NodeEdit &edit = newEdit(node, InsertionPoint::Instead);
  edit.name = nameOf(&node);
  edit.op = node.op->name;
  edit.device = node.device;
  edit.attributes = node.attributes;
  edit.plainClass = plainClassOf(node);
  for (const Input &input : node.inputs)
    edit.inputs.emplace_back(*input.value);
  for (const Value &output : node.outputs)
    edit.outputs.push_back(output.type);
  edits[node] = &edit;
  return edit;
}

std::optional<llvm::StringRef> Patch::freeName(const Node &anchor, llvm::StringRef suffix) {
  // In a protobuf every node needs a name, also one beside a function's return, which has none.
  if (!anchor.hasName && !graph.traits.namesAreKeys)
    return std::nullopt;
  llvm::StringMap<unsigned> &added = addedNames[*anchor.body];
  std::string wanted = (anchor.name + (anchor.name.empty() ? "" : "/") + suffix).str();
  auto isTaken = [&](llvm::StringRef name) {
    return added.contains(name) || analyses.get<Names>().find(*anchor.body, name);
  };
  std::string name = isTaken(wanted) ? nextUniqueName(wanted, added[wanted], isTaken) : wanted;
  return added.try_emplace(name).first->first();
}

NodeEdit &Patch::add(const Node &anchor, InsertionPoint side, llvm::StringRef suffix,
                     llvm::StringRef op) {
  NodeEdit &edit = newEdit(anchor, side);
  edit.name = freeName(anchor, suffix);
  edit.op = op;
  return edit;
}

NodeEdit &Patch::addHeir(const Node &node, llvm::StringRef suffix, llvm::StringRef op) {
  NodeEdit &successor = add(node, InsertionPoint::After, suffix, op);
  std::swap(successor.name, edit(node).name);
  return successor;
}

void Patch::setDtype(NodeEdit &edit, llvm::StringRef attribute, mlir::Type dtype) {
  if (graph.traits.attributesAreComplete || edit.attributes.get(attribute))
    edit.attributes.set(attribute, mlir::TypeAttr::get(dtype));
}

std::optional<llvm::StringRef> Patch::nameOf(NodeRef node) const {
  if (const NodeEdit *edit = node.added ? node.added : edits[*node.existing])
    return edit->name;
  return node.existing->hasName ? std::optional(node.existing->name) : std::nullopt;
}

bool canEdit(const Node &node) {
  // The body is shared by many nodes, so it is the quicker to ask.
  return mlir::isa<tfpb::GraphOp, tfpb::FunctionOp>(node.body->source) ||
         node.source->getName().getDialectNamespace() != "tfg";
}

void apply(const Patch &patch) {
  if (patch.graph.traits.namesAreKeys)
    applyToFlatGraph(patch);
  else
    applyToMlir(patch);
}

} // namespace tftidy
