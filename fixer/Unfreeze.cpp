#include "fixer/Unfreeze.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/state/BufferProvenance.h"
#include "fixer/patch/ChangeOp.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"

namespace tftidy {
namespace {

llvm::StringRef valueOpFor(const Node &node) {
  if (forwardsInput(node, 0) && !node.op->semantics.resourceForm.empty())
    return node.op->semantics.resourceForm;
  return llvm::StringSwitch<llvm::StringRef>(node.op->name)
      .Case(ops::Assign, ops::Identity)
      .Case(ops::AssignAdd, ops::Add)
      .Case(ops::AssignSub, ops::Sub)
      .Default("");
}

/// `users`, and the nodes that want the refs that those pass on.
llvm::SmallSetVector<const Node *, 4> affectedBy(llvm::ArrayRef<const Node *> users) {
  llvm::SmallSetVector<const Node *, 4> nodes(llvm::from_range, users);
  for (std::size_t next = 0; next < nodes.size(); ++next)
    for (const Value &output : nodes[next]->outputs)
      for (auto [user, index] : output.uses)
        if (user->inputs[index].wantsRef())
          nodes.insert(user);
  return nodes;
}

/// The initialiser or restore op of a frozen variable has nothing left to do.
bool isSetUp(const Node &node) {
  if (!node.is(ops::Assign))
    return false;
  llvm::StringRef name = node.name;
  return (name.consume_front(node.inputs[0].value->node->name) && name == "/Assign") ||
         lookThroughCopies(*node.inputs[1].value).node->has(Trait::Restores);
}

} // namespace

FixPlan planUnfreezing(llvm::ArrayRef<const Node *> users) {
  FixPlan plan{{}, "turn the ops that take the constant as a ref into ops on values"};
  for (const Node *node : affectedBy(users)) {
    if (valueOpFor(*node).empty() || !canEdit(*node))
      return {{FixVerdict::Level::Refused, formatMessage("{0} is {1}, which has no form for values",
                                                         *node, withArticle(node->op->name))},
              ""};
    if (isWrite(node->op->semantics.effects[0]) && !isSetUp(*node))
      plan.verdict = {FixVerdict::Level::Unsafe,
                      formatMessage("{0} will no longer update anything", *node)};
  }
  return plan;
}

void unfreeze(llvm::ArrayRef<const Node *> users, OpTable &ops, Patch &patch) {
  for (const Node *node : affectedBy(users)) {
    NodeEdit &edit = patch.edit(*node);
    if (edit.op != node->op->name)
      continue; // A RefMerge of two frozen variables is met twice.
    changeOp(edit, ops.lookUp(valueOpFor(*node)));
    for (mlir::Type &type : edit.outputs)
      type = tf_type::dropRef(type);
    if (node->is(ops::Assign))
      edit.inputs = {OutputRef(edit.inputs[isSetUp(*node) ? 0 : 1])};
  }
}

} // namespace tftidy
