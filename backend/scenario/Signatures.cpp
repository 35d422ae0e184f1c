#include "backend/scenario/Signatures.h"

#include "backend/tensor/DType.h"
#include "model/MetaGraph.h"

namespace tftidy::backend {

static void describe(const model::SignatureTensor &tensor, llvm::StringRef direction,
                     std::map<std::string, std::string> &interface) {
  std::string what = direction.str() + " '" + tensor.key + "'";
  interface[what] = tensor.isSparse ? "declared as sparse" : "declared";
  interface["the shape of " + what] = toString(tensor.shape);
  // A ref counts as its dtype, as the caller gets a value either way.
  if (std::optional<DType> dtype = findDType(tensor.dtype))
    interface["the dtype of " + what] = displayName(*dtype);
  else if (tensor.dtype != tensorflow::DT_INVALID)
    interface["the dtype of " + what] = storedTypeName(tensor.dtype);
}

Signatures signaturesOf(const model::MetaGraph &metaGraph) {
  Signatures signatures;
  for (const auto &[name, declared] : metaGraph.signatures()) {
    Signature &signature = signatures[name];
    auto add = [&](llvm::ArrayRef<model::SignatureTensor> tensors, llvm::StringRef direction,
                   std::map<std::string, std::string> &names) {
      for (const model::SignatureTensor &tensor : tensors) {
        for (const auto &[key, graphTensor] : tensor.graphTensors)
          names[key] = graphTensor;
        describe(tensor, direction, signature.interface);
      }
    };
    add(declared.inputs, "input", signature.inputs);
    add(declared.outputs, "output", signature.outputs);
    for (const auto &[key, value] : declared.defaults)
      signature.interface["the default of '" + key + "'"] = value.ShortDebugString();
    signature.interface["the method"] = "'" + declared.method + "'";
  }
  return signatures;
}

} // namespace tftidy::backend
