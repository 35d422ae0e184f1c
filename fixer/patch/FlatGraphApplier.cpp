#include "analyzer/view/Prefetched.h"
#include "dialects/tfpb/Tfpb.h"
#include "fixer/patch/Appliers.h"

#include "mlir/IR/TypeUtilities.h"

namespace tftidy {
namespace {

bool isControl(mlir::Value value) { return mlir::isa<tf_type::ControlType>(value.getType()); }

/// Tells the exporter that the node's message must be written anew.
void markEdited(mlir::Operation *op) {
  if (auto node = mlir::dyn_cast<tfpb::NodeOp>(op); node && !node.getAttributesAsRead())
    node.setAttributesAsRead(op->getRawDictionaryAttrs());
}

class Applier {
public:
  Applier(const Patch &patch, const mlir::IRMapping &copies)
      : patch(patch), copies(copies), builder(patch.builder.getContext()), lastAfter(patch.graph) {}

  void run() {
    auto staged = withStages<const NodeEdit *>(
        patch.drafts, [](const NodeEdit *edit) { prefetch(edit, sizeof(NodeEdit)); },
        [](const NodeEdit *edit) { prefetchNode(edit->anchor); },
        [&](const NodeEdit *edit) {
          prefetch(edit->index < made.size() ? made[edit->index] : edit->anchor->source,
                   usualOpSize);
        });
    auto edits = llvm::make_pointee_range(staged);
    made.reserve(patch.drafts.size());
    for (const NodeEdit &edit : edits)
      made.push_back(create(edit));
    for (const NodeEdit &edit : edits)
      connect(edit);
    for (const auto &[reference, target] : patch.references)
      redirect(mlir::cast<tfpb::ReferenceOp>(reference->source), target);
    for (const NodeEdit &edit : edits)
      if (!edit.isNew() && edit.anchor->isOp())
        handOver(edit);
  }

private:
  mlir::Operation *sourceOf(const Node &node) const { return copies.lookupOrDefault(node.source); }

  mlir::Operation *opOf(NodeRef node) const {
    const NodeEdit *edit = node.added ? node.added : patch.editOf(*node.existing);
    return edit ? made[edit->index] : sourceOf(*node.existing);
  }

  mlir::Value valueOf(OutputRef tensor) const { return opOf(tensor.node)->getResult(tensor.port); }

  mlir::Operation *create(const NodeEdit &edit) {
    mlir::Operation *anchor = sourceOf(*edit.anchor);
    auto old = mlir::dyn_cast<tfpb::NodeOp>(anchor);
    if (!edit.isNew() && !old)
      return anchor; // A return, of which only the inputs change.

    auto types = llvm::map_to_vector(edit.outputs, [&](mlir::Type type) { return bare(type); });
    tfpb::NodeOp node = old;
    if (edit.isNew() || types.size() != old.getOutputs().size())
      node = insertFor(edit, types);
    for (auto [output, type] : llvm::zip_equal(node.getOutputs(), types))
      output.setType(type);

    if (!edit.isNew()) {
      markEdited(old);
      node.getProperties() = old.getProperties();
    }
    // A name is the patch's own, unless it is a node's.
    llvm::StringRef name = *edit.name;
    if (name.data() != edit.anchor->name.data())
      name = name.copy(mlir::cast<tfpb::TfpbDialect>(anchor->getDialect())->textStorage);
    node.setNodeName(name);
    node.setOpName(builder.getStringAttr(edit.op).getValue());
    node.setDevice(edit.device);
    node.setPlainClass(edit.plainClass);
    node->setDiscardableAttrs(
        mlir::NamedAttrList(edit.attributes).getDictionary(builder.getContext()));
    return node;
  }

  /// A blank node, where the edit is to stand.
  tfpb::NodeOp insertFor(const NodeEdit &edit, mlir::TypeRange types) {
    mlir::Operation *anchor = sourceOf(*edit.anchor);
    mlir::Operation *&last = lastAfter[*edit.anchor];
    if (edit.side == InsertionPoint::After)
      builder.setInsertionPointAfter(last ? last : anchor);
    else
      builder.setInsertionPoint(anchor);
    auto node = tfpb::NodeOp::create(builder, anchor->getLoc(), types,
                                     builder.getType<tf_type::ControlType>(), mlir::ValueRange(),
                                     "", "", "", "", "", builder.getDictionaryAttr({}));
    if (edit.side == InsertionPoint::After)
      last = node;
    return node;
  }

  mlir::Type bare(mlir::Type type) {
    mlir::Type &dtype = dtypes[type];
    if (!dtype)
      dtype = tf_type::dropSubtypes(mlir::getElementTypeOrSelf(type));
    return dtype;
  }

  void connect(const NodeEdit &edit) {
    auto operands =
        llvm::map_to_vector(edit.inputs, [&](OutputRef input) { return valueOf(input); });
    if (!edit.isNew())
      llvm::copy_if(sourceOf(*edit.anchor)->getOperands(), std::back_inserter(operands), isControl);
    for (NodeRef control : edit.controls)
      operands.push_back(opOf(control)->getResults().back());
    made[edit.index]->setOperands(operands);
  }

  void redirect(tfpb::ReferenceOp reference, std::optional<OutputRef> target) {
    reference->setOperand(0, target ? valueOf(*target) : reference.getTarget());
    reference.setIsRemoved(!target);
  }

  /// Makes the users of a changed node follow it.
  void handOver(const NodeEdit &edit) {
    auto old = mlir::cast<tfpb::NodeOp>(sourceOf(*edit.anchor));
    auto node = mlir::cast<tfpb::NodeOp>(made[edit.index]);
    // Inside a function, an input also spells out the name of the op's output.
    if (edit.name != edit.anchor->name ||
        (edit.op != edit.anchor->op->name && edit.anchor->body->kind == BodyKind::Function))
      llvm::for_each(old->getUsers(), markEdited);
    if (node == old)
      return;
    for (auto [before, after] : llvm::zip(old.getOutputs(), node.getOutputs()))
      before.replaceAllUsesWith(after);
    old.getControl().replaceAllUsesWith(node.getControl());
    // What still uses an output that is gone is itself being replaced.
    old->dropAllUses();
    old->erase();
  }

  const Patch &patch;
  const mlir::IRMapping &copies;
  mlir::OpBuilder builder;
  std::vector<mlir::Operation *> made; ///< By edit.
  NodeMap<mlir::Operation *> lastAfter;
  llvm::DenseMap<mlir::Type, mlir::Type> dtypes;
};

} // namespace

void applyToFlatGraph(const Patch &patch, const mlir::IRMapping &copies) {
  Applier(patch, copies).run();
}

} // namespace tftidy
