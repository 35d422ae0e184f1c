#include "analyzer/view/Syntax.h"
#include "dialects/Locations.h"
#include "dialects/tf_executor/TfExecutor.h"
#include "fixer/patch/Appliers.h"
#include "fixer/patch/RegionResultUpdater.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tftidy {
namespace {

bool isExecutorOp(mlir::Operation *op) {
  return mlir::isa_and_present<tf_executor::TfExecutorDialect>(op->getDialect());
}

/// The op of an executor graph that `op` is, or is in; null if there is none.
mlir::Operation *graphMemberOf(mlir::Operation *op) {
  while (op && !mlir::isa_and_present<tf_executor::GraphOp>(op->getParentOp()))
    op = op->getParentOp();
  return op;
}

/// The op that takes the inputs of the node that `op` stands for, and where they start.
std::pair<mlir::Operation *, unsigned> inputHolderOf(mlir::Operation *op) {
  if (auto source = mlir::dyn_cast<tf_executor::NextIterationSourceOp>(op))
    return {*source.getToken().user_begin(), 1};
  return {op, 0};
}

class Applier {
public:
  Applier(const Patch &patch, const mlir::IRMapping &copies)
      : patch(patch), copies(copies), builder(patch.builder.getContext()) {}

  void run() {
    for (const NodeEdit &edit : llvm::make_pointee_range(patch.drafts))
      if (!edit.isNew())
        unthreadChangedOutputs(edit);
    for (const NodeEdit &edit : llvm::make_pointee_range(patch.drafts))
      made[&edit] = edit.isNew() ? create(edit) : change(edit);
    for (const NodeEdit &edit : llvm::make_pointee_range(patch.drafts))
      connect(edit);
    for (const NodeEdit &edit : llvm::make_pointee_range(patch.drafts))
      if (!edit.isNew() && made[&edit] != sourceOf(*edit.anchor))
        retire(sourceOf(*edit.anchor), made[&edit]);
    threading.finish();
    for (const NodeEdit &edit : llvm::make_pointee_range(patch.drafts))
      if (auto ending = mlir::dyn_cast<mlir::func::ReturnOp>(made[&edit]))
        updateResultTypes(ending);
  }

private:
  mlir::Operation *sourceOf(const Node &node) const { return copies.lookupOrDefault(node.source); }
  mlir::Value sourceOf(const Value &value) const {
    return copies.lookupOrDefault(patch.graph.sourceOf(value));
  }

  mlir::Operation *opOf(NodeRef node) const {
    const NodeEdit *edit = node.added ? node.added : patch.editOf(*node.existing);
    return edit ? made.lookup(edit) : sourceOf(*node.existing);
  }

  mlir::Value valueOf(OutputRef tensor) {
    const Node *node = tensor.node.existing;
    mlir::Value value = node && !node->isOp() ? sourceOf(node->outputs[tensor.port])
                                              : opOf(tensor.node)->getResult(tensor.port);
    threading.expose(value);
    return value;
  }

  mlir::Location locationOf(const NodeEdit &edit) {
    mlir::Location own = sourceOf(*edit.anchor)->getLoc();
    if (!edit.isNew() && edit.name == edit.anchor->name)
      return own;
    mlir::Location written =
        edit.name ? mlir::Location(mlir::NameLoc::get(builder.getStringAttr(*edit.name)))
                  : builder.getUnknownLoc();
    if (edit.isNew() || !sourcePointOf(own))
      return written;
    return edit.name ? withSourcePoint(written, sourcePointOf(own)) : own;
  }

  mlir::NamedAttrList attributesOf(const NodeEdit &edit) {
    mlir::NamedAttrList attributes = edit.attributes;
    if (edit.device != (edit.isNew() ? "" : edit.anchor->device))
      attributes.set("device", builder.getStringAttr(edit.device));
    return attributes;
  }

  void unthreadChangedOutputs(const NodeEdit &edit) {
    for (const Value &output : edit.anchor->outputs)
      if (output.port >= edit.outputs.size() || edit.outputs[output.port] != output.type)
        threading.unthread(sourceOf(*edit.anchor)->getResult(output.port));
  }

  mlir::Operation *createOp(const NodeEdit &edit, llvm::StringRef dialect, mlir::TypeRange types) {
    return builder.create(mlir::OperationState(locationOf(edit), (dialect + "." + edit.op).str(),
                                               {}, types, attributesOf(edit)));
  }

  mlir::Operation *createGraphMember(const NodeEdit &edit) {
    auto types = llvm::to_vector(edit.outputs);
    types.push_back(builder.getType<tf_executor::ControlType>());
    if (edit.op == ops::Switch || edit.op == ops::Enter || edit.op == ops::Merge)
      return createOp(edit, "tf_executor", types);
    auto island =
        tf_executor::IslandOp::create(builder, locationOf(edit), types, mlir::ValueRange());
    builder.createBlock(&island.getContents());
    mlir::Operation *op = createOp(edit, "tf", edit.outputs);
    tf_executor::YieldOp::create(builder, op->getLoc(), op->getResults());
    return op;
  }

  mlir::Operation *create(const NodeEdit &edit) {
    const Node &anchor = *edit.anchor;
    bool isAfter = edit.side == InsertionPoint::After;
    mlir::Operation *beside = isAfter ? sourceOf(anchor) : inputHolderOf(sourceOf(anchor)).first;
    if (!anchor.runsInOrder)
      beside = graphMemberOf(beside);

    mlir::Operation *&last = lastAfter[beside];
    if (isAfter)
      builder.setInsertionPointAfter(last ? last : beside);
    else
      builder.setInsertionPoint(
          opOf(&anchor) && opOf(&anchor)->getNextNode() == beside ? opOf(&anchor) : beside);
    mlir::Operation *op =
        anchor.runsInOrder ? createOp(edit, "tf", edit.outputs) : createGraphMember(edit);
    if (isAfter)
      last = anchor.runsInOrder ? op : graphMemberOf(op);
    return op;
  }

  mlir::Operation *change(const NodeEdit &edit) {
    mlir::Operation *op = sourceOf(*edit.anchor);
    mlir::Location before = op->getLoc();
    if (edit.op != edit.anchor->op->name && !isExecutorOp(op)) {
      builder.setInsertionPoint(op);
      mlir::Operation *old = std::exchange(op, createOp(edit, "tf", edit.outputs));
      op->setOperands(old->getOperands().take_front(
          std::min<std::size_t>(edit.inputs.size(), old->getNumOperands())));
    } else if (edit.anchor->isOp()) {
      op->setLoc(locationOf(edit));
      op->setAttrs(attributesOf(edit));
      for (auto [result, type] : llvm::zip(op->getResults(), edit.outputs))
        result.setType(type);
    }
    // An island that wraps an op shares its location.
    if (mlir::Operation *island = op->getParentOp(); mlir::isa<tf_executor::IslandOp>(island) &&
                                                     !edit.anchor->runsInOrder &&
                                                     op->getLoc() != before) {
      island->setLoc(op->getLoc());
      op->getBlock()->getTerminator()->setLoc(op->getLoc());
    }
    return op;
  }

  void connect(const NodeEdit &edit) {
    mlir::Operation *op = made[&edit];
    auto [holder, first] = inputHolderOf(op);
    llvm::ArrayRef<Input> before = edit.isNew() ? llvm::ArrayRef<Input>() : edit.anchor->inputs;
    unsigned operandCount =
        llvm::count_if(holder->getOperandTypes(), std::not_fn(syntax::isControl));
    for (auto [index, input] : llvm::enumerate(edit.inputs)) {
      if (index >= before.size())
        holder->insertOperands(first + index, valueOf(input));
      else if (input == OutputRef(*before[index].value))
        continue;
      else if (index < operandCount)
        holder->setOperand(first + index, valueOf(input));
      else
        replaceCapture(op, *before[index].value, valueOf(input));
    }

    // Where ops run in order, standing in the right place is enough.
    mlir::Operation *waiter = graphMemberOf(holder);
    if (!waiter || (edit.isNew() && edit.anchor->runsInOrder))
      return;
    for (NodeRef control : edit.controls) {
      mlir::Operation *member = graphMemberOf(opOf(control));
      if (member && member != waiter && member->getBlock() == waiter->getBlock() &&
          !llvm::is_contained(waiter->getOperands(), member->getResults().back()))
        waiter->insertOperands(waiter->getNumOperands(), member->getResults().back());
    }
  }

  void replaceCapture(mlir::Operation *op, const Value &captured, mlir::Value replacement) {
    mlir::Value inner = sourceOf(captured);
    threading.unthread(inner);
    threading.expose(valueOf(captured));
    inner.replaceUsesWithIf(
        replacement, [&](mlir::OpOperand &use) { return op->isProperAncestor(use.getOwner()); });
  }

  void retire(mlir::Operation *old, mlir::Operation *replacement) {
    for (auto [before, after] : llvm::zip(old->getResults(), replacement->getResults()))
      before.replaceAllUsesWith(after);
    // What still uses a result that is gone is itself being replaced.
    old->dropAllUses();
    old->erase();
  }

  void updateResultTypes(mlir::func::ReturnOp ending) {
    auto function = ending->getParentOfType<mlir::func::FuncOp>();
    function.setFunctionType(
        builder.getFunctionType(function.getArgumentTypes(), ending.getOperandTypes()));
  }

  const Patch &patch;
  const mlir::IRMapping &copies;
  mlir::OpBuilder builder;
  RegionResultUpdater threading;
  llvm::DenseMap<const NodeEdit *, mlir::Operation *> made;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> lastAfter;
};

} // namespace

void applyToMlir(const Patch &patch, const mlir::IRMapping &copies) {
  Applier(patch, copies).run();
}

} // namespace tftidy
