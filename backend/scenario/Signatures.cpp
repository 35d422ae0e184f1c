#include "backend/scenario/Signatures.h"

#include "backend/scenario/MetaGraphFields.h"
#include "backend/tensor/Tensor.h"
#include "formats/Array.h"
#include "formats/proto/saved_model.pb.h"

namespace tftidy::backend {

static std::string spellShape(const tensorflow::TensorShapeProto &declared) {
  Shape shape;
  for (const auto &axis : declared.dim())
    shape.push_back(axis.size());
  return declared.unknown_rank() ? "unknown" : spell(shape);
}

static void add(Signature &signature, bool isInput, const std::string &key,
                const tensorflow::TensorInfo &tensor) {
  std::map<std::string, std::string> &tensors = isInput ? signature.inputs : signature.outputs;
  if (!tensor.name().empty())
    tensors[key] = tensor.name();
  if (tensor.has_coo_sparse()) {
    tensors[key + ".indices"] = tensor.coo_sparse().indices_tensor_name();
    tensors[key + ".values"] = tensor.coo_sparse().values_tensor_name();
    tensors[key + ".dense_shape"] = tensor.coo_sparse().dense_shape_tensor_name();
  }
  std::string what = (isInput ? "input '" : "output '") + key + "'";
  signature.interface[what] = tensor.has_coo_sparse() ? "declared as sparse" : "declared";
  signature.interface["the shape of " + what] = spellShape(tensor.tensor_shape());
  // A ref counts as its dtype, as the caller gets a value either way.
  if (std::optional<DType> dtype = findDType(tensor.dtype()))
    signature.interface["the dtype of " + what] = spell(*dtype);
  else if (tensor.dtype() != tensorflow::DT_INVALID)
    signature.interface["the dtype of " + what] = storedTypeName(tensor.dtype());
  for (auto [index, component] : llvm::enumerate(tensor.composite_tensor().components()))
    add(signature, isInput, key + "." + std::to_string(index), component);
}

Signatures signaturesOf(const ModelFile &file, std::size_t program) {
  using tensorflow::MetaGraphDef;
  Signatures signatures;
  for (llvm::StringRef encoded :
       metaGraphFields(file, program, MetaGraphDef::kSignatureDefFieldNumber)) {
    MetaGraphDef::SignatureDefEntry entry;
    if (!entry.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
      continue;
    Signature &signature = signatures[entry.key()];
    for (const auto &input : entry.value().inputs())
      add(signature, /*isInput=*/true, input.key(), input.value());
    for (const auto &output : entry.value().outputs())
      add(signature, /*isInput=*/false, output.key(), output.value());
    for (const auto &preset : entry.value().defaults())
      signature.interface["the default of '" + preset.key() + "'"] =
          preset.value().ShortDebugString();
    signature.interface["the method"] = "'" + entry.value().method_name() + "'";
  }
  return signatures;
}

} // namespace tftidy::backend
