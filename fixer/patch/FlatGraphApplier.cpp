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
  explicit Applier(const Patch &patch)
      : patch(patch), builder(patch.builder.getContext()), lastAfter(patch.graph) {}

  void run() {
    auto staged = withStages<const NodeEdit *>(
        patch.drafts, [](const NodeEdit *draft) { prefetch(draft, sizeof(NodeEdit)); },
        [](const NodeEdit *draft) { prefetchNode(draft->anchor); },
        [&](const NodeEdit *draft) {
          prefetch(draft->index < made.size() ? made[draft->index] : draft->anchor->source,
                   usualOpSize);
        });
    auto drafts = llvm::make_pointee_range(staged);
    made.reserve(patch.drafts.size());
    for (const NodeEdit &draft : drafts)
      made.push_back(create(draft));
    for (const NodeEdit &draft : drafts)
      connect(draft);
    for (const auto &[reference, target] : patch.references)
      redirect(mlir::cast<tfpb::ReferenceOp>(reference->source), target);
    for (const NodeEdit &draft : drafts)
      if (!draft.isNew() && draft.anchor->isOp())
        handOver(draft);
  }

private:
  mlir::Operation *opOf(NodeRef actor) const {
    const NodeEdit *draft = actor.added ? actor.added : patch.editOf(*actor.existing);
    return draft ? made[draft->index] : actor.existing->source;
  }

  mlir::Value valueOf(OutputRef tensor) const { return opOf(tensor.node)->getResult(tensor.port); }

  mlir::Operation *create(const NodeEdit &draft) {
    mlir::Operation *anchor = draft.anchor->source;
    auto old = mlir::dyn_cast<tfpb::NodeOp>(anchor);
    if (!draft.isNew() && !old)
      return anchor; // A return, of which only the inputs change.

    auto types = llvm::map_to_vector(draft.outputs, [&](mlir::Type type) { return bare(type); });
    tfpb::NodeOp node = old;
    if (draft.isNew() || types.size() != old.getOutputs().size())
      node = insertFor(draft, types);
    for (auto [output, type] : llvm::zip_equal(node.getOutputs(), types))
      output.setType(type);

    if (!draft.isNew()) {
      markEdited(old);
      node.getProperties() = old.getProperties();
    }
    // A name is the patch's own, unless it is a node's.
    llvm::StringRef name = *draft.name;
    if (name.data() != draft.anchor->name.data())
      name = name.copy(mlir::cast<tfpb::TfpbDialect>(anchor->getDialect())->textStorage);
    node.setNodeName(name);
    node.setOpName(builder.getStringAttr(draft.op).getValue());
    node.setDevice(draft.device);
    node.setPlainClass(draft.plainClass);
    node->setDiscardableAttrs(
        mlir::NamedAttrList(draft.attributes).getDictionary(builder.getContext()));
    return node;
  }

  /// A blank node, where the draft is to stand.
  tfpb::NodeOp insertFor(const NodeEdit &draft, mlir::TypeRange types) {
    mlir::Operation *anchor = draft.anchor->source;
    mlir::Operation *&last = lastAfter[*draft.anchor];
    if (draft.side == InsertionPoint::After)
      builder.setInsertionPointAfter(last ? last : anchor);
    else
      builder.setInsertionPoint(anchor);
    auto node = tfpb::NodeOp::create(builder, anchor->getLoc(), types,
                                     builder.getType<tf_type::ControlType>(), mlir::ValueRange(),
                                     "", "", "", "", "", builder.getDictionaryAttr({}));
    if (draft.side == InsertionPoint::After)
      last = node;
    return node;
  }

  mlir::Type bare(mlir::Type type) {
    mlir::Type &dtype = dtypes[type];
    if (!dtype)
      dtype = tf_type::dropSubtypes(mlir::getElementTypeOrSelf(type));
    return dtype;
  }

  void connect(const NodeEdit &draft) {
    auto operands =
        llvm::map_to_vector(draft.inputs, [&](OutputRef input) { return valueOf(input); });
    if (!draft.isNew())
      llvm::copy_if(draft.anchor->source->getOperands(), std::back_inserter(operands), isControl);
    for (NodeRef control : draft.controls)
      operands.push_back(opOf(control)->getResults().back());
    made[draft.index]->setOperands(operands);
  }

  void redirect(tfpb::ReferenceOp reference, std::optional<OutputRef> target) {
    reference->setOperand(0, target ? valueOf(*target) : reference.getTarget());
    reference.setIsRemoved(!target);
  }

  /// Makes the users of a changed node follow it.
  void handOver(const NodeEdit &draft) {
    auto old = mlir::cast<tfpb::NodeOp>(draft.anchor->source);
    auto node = mlir::cast<tfpb::NodeOp>(made[draft.index]);
    // Inside a function, an input also spells out the name of the op's output.
    if (draft.name != draft.anchor->name ||
        (draft.op != draft.anchor->op->name && draft.anchor->body->kind == BodyKind::Function))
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
  mlir::OpBuilder builder;
  std::vector<mlir::Operation *> made; ///< By draft.
  NodeMap<mlir::Operation *> lastAfter;
  llvm::DenseMap<mlir::Type, mlir::Type> dtypes;
};

} // namespace

void applyToFlatGraph(const Patch &patch) { Applier(patch).run(); }

} // namespace tftidy
