#include "importers/protobuf/References.h"

#include "formats/proto/collections.pb.h"
#include "formats/proto/saved_model.pb.h"
#include "model/MetaGraph.h"
#include "model/TensorInfo.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy {
namespace {

using tensorflow::MetaGraphDef;

class Collector {
public:
  std::vector<NamedTarget> targets;

  template <typename Message>
  bool addEncoded(llvm::StringRef encoded) {
    Message message;
    if (!message.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
      return false;
    add(message);
    return true;
  }

private:
  void addName(const std::string &text) {
    if (!text.empty())
      targets.push_back({kind, owner, text});
  }

  template <typename Names>
  void addNames(const Names &names) {
    for (const std::string &name : names)
      addName(name);
  }

  void addNames(std::initializer_list<std::string> names) { addNames<>(names); }

  void add(const tensorflow::TensorInfo &tensor) {
    model::forEachComponent("", tensor, [&](const std::string &, const auto &component) {
      model::forEachTensorName(component,
                               [&](const char *, const std::string &name) { addName(name); });
    });
  }

  void add(const MetaGraphDef::SignatureDefEntry &signature) {
    owner = signature.key();
    kind = ReferenceKind::SignatureInput;
    for (const auto &input : signature.value().inputs())
      add(input.value());
    kind = ReferenceKind::SignatureOutput;
    for (const auto &output : signature.value().outputs())
      add(output.value());
  }

  void add(const tensorflow::SaverDef &saver) {
    kind = ReferenceKind::SaverFilename;
    addName(saver.filename_tensor_name());
    kind = ReferenceKind::SaverSave;
    addName(saver.save_tensor_name());
    kind = ReferenceKind::SaverRestore;
    addName(saver.restore_op_name());
  }

  void add(const tensorflow::AssetFileDef &asset) {
    kind = ReferenceKind::Asset;
    owner = asset.filename();
    add(asset.tensor_info());
  }

  void add(const tensorflow::VariableDef &variable) {
    addNames({variable.variable_name(), variable.initializer_name(), variable.snapshot_name(),
              variable.initial_value_name()});
  }

  void add(const tensorflow::QueueRunnerDef &runner) {
    addNames({runner.queue_name(), runner.close_op_name(), runner.cancel_op_name()});
    addNames(runner.enqueue_op_name());
  }

  template <typename Context>
  void addContextMembers(const Context &context) {
    addNames(context.values_def().values());
    for (const auto &external : context.values_def().external_values())
      addName(external.value());
    for (const auto &nested : context.nested_contexts()) {
      if (nested.has_cond_ctxt())
        add(nested.cond_ctxt());
      else if (nested.has_while_ctxt())
        add(nested.while_ctxt());
    }
  }

  void add(const tensorflow::CondContextDef &context) {
    addNames({context.pred_name(), context.pivot_name()});
    addContextMembers(context);
  }

  void add(const tensorflow::WhileContextDef &context) {
    addNames({context.pivot_name(), context.pivot_for_pred_name(), context.pivot_for_body_name(),
              context.maximum_iterations_name()});
    addNames(context.loop_exit_names());
    addNames(context.loop_enter_names());
    addContextMembers(context);
  }

  void add(const MetaGraphDef::CollectionDefEntry &collection) {
    owner = collection.key();
    kind = ReferenceKind::CollectionEntry;
    addNames(collection.value().node_list().value());

    // Bytes that are not the usual message are the user's own, and name nothing.
    kind = ReferenceKind::CollectionField;
    for (const std::string &bytes : collection.value().bytes_list().value()) {
      if (model::holdsVariables(owner))
        addEncoded<tensorflow::VariableDef>(bytes);
      else if (owner == "cond_context")
        addEncoded<tensorflow::CondContextDef>(bytes);
      else if (owner == "while_context")
        addEncoded<tensorflow::WhileContextDef>(bytes);
      else if (owner == "queue_runners")
        addEncoded<tensorflow::QueueRunnerDef>(bytes);
    }
    if (collection.key() == "saved_model_assets")
      for (const auto &asset : collection.value().any_list().value())
        addEncoded<tensorflow::AssetFileDef>(asset.value());
  }

  ReferenceKind kind = ReferenceKind::CollectionEntry;
  std::string owner;
};

} // namespace

std::optional<std::vector<NamedTarget>> targetsNamedBy(int fieldNumber, llvm::StringRef encoded) {
  Collector collector;
  bool isWellFormed = true;
  if (fieldNumber == MetaGraphDef::kSaverDefFieldNumber)
    isWellFormed = collector.addEncoded<tensorflow::SaverDef>(encoded);
  else if (fieldNumber == MetaGraphDef::kCollectionDefFieldNumber)
    isWellFormed = collector.addEncoded<MetaGraphDef::CollectionDefEntry>(encoded);
  else if (fieldNumber == MetaGraphDef::kSignatureDefFieldNumber)
    isWellFormed = collector.addEncoded<MetaGraphDef::SignatureDefEntry>(encoded);
  else if (fieldNumber == MetaGraphDef::kAssetFileDefFieldNumber)
    isWellFormed = collector.addEncoded<tensorflow::AssetFileDef>(encoded);
  return isWellFormed ? std::optional(std::move(collector.targets)) : std::nullopt;
}

} // namespace tftidy
