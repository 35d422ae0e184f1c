#include "fixer/patch/Excerpt.h"

#include "dialects/tf_executor/TfExecutor.h"
#include "dialects/tfpb/Tfpb.h"
#include "fixer/patch/Appliers.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tftidy {
namespace {

bool canBeAbridged(mlir::Operation *op) {
  return mlir::isa<mlir::ModuleOp, mlir::func::FuncOp, tf_executor::GraphOp, tfpb::GraphOp>(op);
}

/// The outermost op around `op`, or `op` itself, that can only be copied whole; else null.
mlir::Operation *statementOf(mlir::Operation *op) {
  mlir::Operation *statement = nullptr;
  for (; op; op = op->getParentOp())
    if (!canBeAbridged(op))
      statement = op;
  return statement;
}

/// The ops that an applier may change or look at, by their blocks.
class Selection {
public:
  /// False if the edit is of an op that would be abridged.
  bool add(const NodeEdit &edit, const Graph &graph) {
    mlir::Operation *statement = statementOf(edit.anchor->source);
    if (!statement)
      return false;
    keepWithUsers(statement);
    // These two fix the place of what is added.
    keep(statement->getPrevNode());
    keep(statement->getNextNode());

    llvm::ArrayRef<Input> before = edit.isNew() ? llvm::ArrayRef<Input>() : edit.anchor->inputs;
    for (auto [index, input] : llvm::enumerate(edit.inputs)) {
      if (index < before.size() && input == OutputRef(*before[index].value))
        continue;
      if (index < before.size())
        keepSource(*before[index].value, graph);
      if (const Node *node = input.node.existing; node && input.port < node->outputs.size())
        keepSource(node->outputs[input.port], graph);
    }
    for (NodeRef control : edit.controls)
      if (control.existing)
        keep(control.existing->source);
    return true;
  }

  llvm::SmallVector<mlir::Operation *> inOrder(mlir::Block &block) const {
    llvm::SmallVector<mlir::Operation *> ops = members.lookup(&block);
    llvm::sort(ops, [](mlir::Operation *a, mlir::Operation *b) { return a->isBeforeInBlock(b); });
    return ops;
  }

private:
  /// An island may have to yield a value that gets a new user, which renames its other results.
  void keepSource(const Value &value, const Graph &graph) {
    mlir::Operation *op = graph.sourceOf(value).getDefiningOp();
    if (graph.traits.namesAreKeys || !statementOf(op))
      keep(op);
    else
      keepWithUsers(statementOf(op));
  }

  void keepWithUsers(mlir::Operation *op) {
    keep(op);
    if (withUsers.insert(op).second)
      for (mlir::Operation *user : op->getUsers())
        keep(user);
  }

  void keep(mlir::Operation *op) {
    if (mlir::Operation *statement = statementOf(op))
      op = statement;
    if (!op || !kept.insert(op).second)
      return;
    members[op->getBlock()].push_back(op);
    keep(op->getParentOp());
    if (!canBeAbridged(op))
      return;
    keepWithUsers(op);
    for (mlir::Block &block : op->getRegion(0))
      if (block.mightHaveTerminator())
        keep(&block.back());
  }

  llvm::DenseSet<mlir::Operation *> kept;
  llvm::DenseSet<mlir::Operation *> withUsers;
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<mlir::Operation *>> members;
};

mlir::Operation *copy(mlir::Operation *op, const Selection &selection, mlir::IRMapping &copies,
                      Excerpt &excerpt) {
  if (!canBeAbridged(op)) {
    excerpt.whole.push_back(op);
    return op->clone(copies);
  }
  excerpt.abridged.insert(op);
  mlir::Operation *outline = op->cloneWithoutRegions(copies);
  for (mlir::Block &block : op->getRegion(0)) {
    copies.map(&block, &outline->getRegion(0).emplaceBlock());
    for (mlir::BlockArgument argument : block.getArguments())
      copies.map(argument,
                 copies.lookup(&block)->addArgument(argument.getType(), argument.getLoc()));
  }
  for (mlir::Block &block : op->getRegion(0))
    for (mlir::Operation *member : selection.inOrder(block))
      copies.lookup(&block)->push_back(copy(member, selection, copies, excerpt));
  return outline;
}

} // namespace

std::optional<Excerpt> applyToExcerpt(const Patch &patch, mlir::ModuleOp module) {
  Selection selection;
  if (patch.drafts.empty() || !patch.references.empty() ||
      !llvm::all_of(patch.drafts,
                    [&](const NodeEdit *edit) { return selection.add(*edit, patch.graph); }))
    return std::nullopt;

  Excerpt excerpt;
  mlir::IRMapping copies;
  excerpt.module = mlir::cast<mlir::ModuleOp>(copy(module, selection, copies, excerpt));
  // In a graph, a use may come before its value has been copied.
  excerpt.module->walk([&](mlir::Operation *op) {
    excerpt.size += 1 + op->getNumOperands();
    for (mlir::OpOperand &operand : op->getOpOperands())
      if (mlir::Value copied = copies.lookupOrNull(operand.get()))
        operand.set(copied);
  });
  if (patch.graph.traits.namesAreKeys)
    applyToFlatGraph(patch, copies);
  else
    applyToMlir(patch, copies);
  return excerpt;
}

} // namespace tftidy
