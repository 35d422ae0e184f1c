#include "exporters/rewrite/MetaGraphEditor.h"

#include "dialects/tf_type/DataType.h"
#include "exporters/protobuf/AttributeEncoder.h"
#include "exporters/rewrite/NodeEncoder.h"
#include "formats/proto/collections.pb.h"
#include "formats/proto/saved_model.pb.h"
#include "model/TensorInfo.h"

namespace tftidy {

using tensorflow::MetaGraphDef;

MetaGraphEditor::MetaGraphEditor(mlir::ModuleOp module, OpTable &ops, llvm::StringRef encoded)
    : ops(ops), contexts(module, encoded) {
  module.walk([&](mlir::Operation *op) {
    if (auto reference = mlir::dyn_cast<tfpb::ReferenceOp>(op))
      references[{reference.getKind(), reference.getOwner(), reference.getText()}] = reference;
    auto node = mlir::dyn_cast<tfpb::NodeOp>(op);
    if (!node)
      return;
    usedOps.insert(node.getOpName());
    if (isEdited(node))
      editedOps.insert(node.getOpName());
    if (isEdited(node) && node.getOpName() == ops::VarHandleOp &&
        mlir::isa<tfpb::GraphOp>(op->getParentOp()))
      newHandles.insert(node.getNodeName());
  });
}

template <typename Message>
std::optional<std::string> MetaGraphEditor::rewriteAs(llvm::StringRef encoded) {
  Message message;
  if (!message.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) || !edit(message))
    return std::nullopt;
  return message.SerializeAsString();
}

std::optional<std::string> MetaGraphEditor::rewrite(const WireField &field) {
  if (field.isBytes(MetaGraphDef::kMetaInfoDefFieldNumber))
    return rewriteAs<MetaGraphDef::MetaInfoDef>(field.payload);
  if (field.isBytes(MetaGraphDef::kCollectionDefFieldNumber))
    return rewriteAs<MetaGraphDef::CollectionDefEntry>(field.payload);
  if (field.isBytes(MetaGraphDef::kSignatureDefFieldNumber))
    return rewriteAs<MetaGraphDef::SignatureDefEntry>(field.payload);
  return std::nullopt;
}

bool MetaGraphEditor::edit(MetaGraphDef::MetaInfoDef &info) {
  if (editedOps.empty() || info.stripped_op_list().op().empty())
    return false;
  auto &list = *info.mutable_stripped_op_list()->mutable_op();
  llvm::DenseSet<llvm::StringRef> lacking = editedOps;
  int sizeBefore = list.size();
  for (int index = list.size(); index-- > 0;) {
    lacking.erase(list[index].name());
    if (!usedOps.contains(list[index].name()))
      list.DeleteSubrange(index, 1);
  }
  bool hasChanged = list.size() != sizeBefore;
  for (llvm::StringRef name : lacking) {
    if (const OpDef &op = ops.lookUp(name); op.origin == OpDef::Origin::Registry) {
      encodeSignature(op, *list.Add());
      hasChanged = true;
    }
  }
  std::stable_sort(list.pointer_begin(), list.pointer_end(),
                   [](const auto *a, const auto *b) { return a->name() < b->name(); });
  return hasChanged;
}

bool MetaGraphEditor::editName(ReferenceKind kind, llvm::StringRef owner, std::string &name) {
  tfpb::ReferenceOp reference = references.lookup({kind, owner, name});
  auto node = reference ? reference.getTarget().getDefiningOp<tfpb::NodeOp>() : nullptr;
  auto [written, port] = llvm::StringRef(name).split(':');
  if (!node || node.getNodeName() == written)
    return false;
  name = node.getNodeName().str() +
         (port.empty()
              ? ""
              : ":" + std::to_string(
                          mlir::cast<mlir::OpResult>(reference.getTarget()).getResultNumber()));
  return true;
}

bool MetaGraphEditor::edit(MetaGraphDef::CollectionDefEntry &collection) {
  bool hasChanged = false;
  if (collection.value().has_node_list()) {
    auto &names = *collection.mutable_value()->mutable_node_list()->mutable_value();
    for (int index = names.size(); index-- > 0;) {
      tfpb::ReferenceOp reference =
          references.lookup({ReferenceKind::CollectionEntry, collection.key(), names[index]});
      bool isRemoved = reference && reference.getIsRemoved();
      hasChanged |=
          isRemoved || editName(ReferenceKind::CollectionEntry, collection.key(), names[index]);
      if (isRemoved)
        names.DeleteSubrange(index, 1);
    }
  }
  // Libraries keep variables in collections of their own, so the key says nothing.
  if (collection.value().has_bytes_list()) {
    for (std::string &bytes : *collection.mutable_value()->mutable_bytes_list()->mutable_value()) {
      if (const std::string *context = contexts.rewrite(bytes)) {
        bytes = *context;
        hasChanged = true;
        continue;
      }
      tensorflow::VariableDef variable;
      if (!variable.ParseFromString(bytes) || variable.is_resource() ||
          variable.snapshot_name().empty())
        continue;
      if (llvm::StringRef name = variable.variable_name();
          name.consume_back(":0") && newHandles.contains(name)) {
        variable.set_is_resource(true);
        bytes = variable.SerializeAsString();
        hasChanged = true;
      }
    }
  }
  return hasChanged;
}

bool MetaGraphEditor::editOutput(tensorflow::TensorInfo &tensor, llvm::StringRef signature) {
  constexpr ReferenceKind kind = ReferenceKind::SignatureOutput;
  bool hasChanged = false;
  // The reference is found by the name that the tensor had before the edit.
  tfpb::ReferenceOp reference = references.lookup({kind, signature, tensor.name()});
  model::forEachTensorName(tensor, [&](const char *, std::string &name) {
    hasChanged |= editName(kind, signature, name);
  });
  if (!reference)
    return hasChanged;
  auto node = reference.getTarget().getDefiningOp<tfpb::NodeOp>();
  if (std::optional<int> dtype = tf_type::dataTypeOf(reference.getTarget().getType());
      node && isEdited(node) && dtype && *dtype != tensor.dtype()) {
    tensor.set_dtype(static_cast<tensorflow::DataType>(*dtype));
    hasChanged = true;
  }
  return hasChanged;
}

bool MetaGraphEditor::edit(MetaGraphDef::SignatureDefEntry &signature) {
  bool hasChanged = false;
  for (auto &output : *signature.mutable_value()->mutable_outputs())
    model::forEachComponent(output.key(), *output.mutable_value(),
                            [&](const std::string &, tensorflow::TensorInfo &component) {
                              hasChanged |= editOutput(component, signature.key());
                            });
  return hasChanged;
}

} // namespace tftidy
