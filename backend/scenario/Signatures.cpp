#include "backend/scenario/Signatures.h"

#include "formats/Wire.h"
#include "formats/proto/saved_model.pb.h"

namespace tftidy::backend {

static std::vector<llvm::StringRef> fieldsOf(llvm::StringRef message, int number) {
  std::vector<llvm::StringRef> payloads;
  WireReader reader(message);
  while (std::optional<WireField> field = reader.next())
    if (field->isBytes(number))
      payloads.push_back(field->payload);
  return payloads;
}

static void add(std::map<std::string, std::string> &tensors, const std::string &key,
                const tensorflow::TensorInfo &tensor) {
  if (!tensor.name().empty())
    tensors[key] = tensor.name();
  if (tensor.has_coo_sparse()) {
    tensors[key + ".indices"] = tensor.coo_sparse().indices_tensor_name();
    tensors[key + ".values"] = tensor.coo_sparse().values_tensor_name();
    tensors[key + ".dense_shape"] = tensor.coo_sparse().dense_shape_tensor_name();
  }
  for (auto [index, component] : llvm::enumerate(tensor.composite_tensor().components()))
    add(tensors, key + "." + std::to_string(index), component);
}

Signatures signaturesOf(const ModelFile &file, std::size_t program) {
  using tensorflow::MetaGraphDef;
  llvm::StringRef metaGraph = file.kind() == ModelKind::MetaGraph ? file.wire() : "";
  if (file.kind() == ModelKind::SavedModel)
    metaGraph = fieldsOf(file.wire(), tensorflow::SavedModel::kMetaGraphsFieldNumber)[program];

  Signatures signatures;
  for (llvm::StringRef encoded : fieldsOf(metaGraph, MetaGraphDef::kSignatureDefFieldNumber)) {
    MetaGraphDef::SignatureDefEntry entry;
    if (!entry.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
      continue;
    Signature &signature = signatures[entry.key()];
    for (const auto &input : entry.value().inputs())
      add(signature.inputs, input.key(), input.value());
    for (const auto &output : entry.value().outputs())
      add(signature.outputs, output.key(), output.value());
  }
  return signatures;
}

} // namespace tftidy::backend
