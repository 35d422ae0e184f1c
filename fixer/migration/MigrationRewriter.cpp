#include "fixer/migration/MigrationRewriter.h"

#include "analyzer/view/Prefetched.h"
#include "fixer/migration/MigrationScopes.h"

namespace tftidy {

MigrationRewriter::MigrationRewriter(Analyses &analyses, OpTable &ops, Patch &patch,
                                     std::vector<bool> isChosen)
    : analyses(analyses), ops(ops), patch(patch), groups(analyses.get<StateGroups>()),
      aliases(analyses.get<Aliases>()), staleReads(analyses.get<StaleReads>()),
      isChosen(std::move(isChosen)),
      resourceDtype(tf_type::ResourceType::get(patch.builder.getContext())) {
  assert(this->isChosen.size() == groups.all().size() && "there is a flag for each group");
}

std::vector<Renaming> MigrationRewriter::run() {
  for (const Body &body : analyses.graph.bodies)
    convert(analyses.get<Topology>().order(body));
  redirectReferences();
  return renameOutputs(analyses.graph.nodes);
}

void MigrationRewriter::runOn(const StateGroup &group) {
  convert(analyses.get<MigrationScopes>().of(group));
  renameOutputs(group.members);
}

void MigrationRewriter::convert(llvm::ArrayRef<const Node *> inTopologicalOrder) {
  for (const Node *node : prefetchedWithEdges(inTopologicalOrder)) {
    prefetchFollowing(node->source, usualOpSize);
    convertUses(*node);
    if (isMigrated(*node))
      convertMember(*node);
  }
}

bool MigrationRewriter::isMigrated(const Node &node) const {
  const StateGroup *group = groups.of(node);
  return group && isChosen[group->id];
}

bool MigrationRewriter::isMigrated(ResourceSet variables) const {
  return !variables.known.empty() && isMigrated(variables.known.front()->declaration());
}

NodeEdit &MigrationRewriter::addOp(const Node &anchor, InsertionPoint side, llvm::StringRef op,
                                   llvm::ArrayRef<OutputRef> inputs,
                                   llvm::ArrayRef<mlir::Type> outputs, mlir::Type dtype) {
  NodeEdit &edit = patch.add(anchor, side, op, op);
  edit.inputs.assign(inputs);
  edit.outputs.assign(outputs);
  patch.setDtype(edit, ops.lookUp(op).findAttribute("T") ? "T" : "dtype", dtype);
  return edit;
}

NodeEdit &MigrationRewriter::addConstant(const Node &anchor, InsertionPoint side,
                                         mlir::DenseElementsAttr value) {
  NodeEdit &constant = addOp(anchor, side, ops::Const, {}, value.getType(), value.getElementType());
  constant.attributes.set("value", value);
  return constant;
}

NodeEdit &MigrationRewriter::addRead(NodeEdit &read, OutputRef handle, const Value &like) {
  read.inputs = {handle};
  read.outputs = {tf_type::dropRef(like.type)};
  patch.setDtype(read, "dtype", tf_type::dropRef(like.dtype));
  return read;
}

} // namespace tftidy
