#include "model/Signature.h"

#include "model/TensorInfo.h"

namespace tftidy::model {

template <typename Entries>
static std::vector<SignatureTensor> flatten(const Entries &entries) {
  std::vector<SignatureTensor> tensors;
  auto add = [&](const std::string &key, const tensorflow::TensorInfo &info) {
    tensors.push_back(
        {key, info.dtype(), toPartialShape(info.tensor_shape()), info.has_coo_sparse()});
    tensors.back().hasShape = info.has_tensor_shape();
    forEachTensorName(info, [&](const char *suffix, const std::string &name) {
      tensors.back().graphTensors[key + suffix] = name;
    });
  };
  for (const auto &entry : entries)
    forEachComponent(entry.key(), entry.value(), add);
  return tensors;
}

Signature::Signature(const tensorflow::SignatureDef &proto)
    : method(proto.method_name()), inputs(flatten(proto.inputs())),
      outputs(flatten(proto.outputs())) {
  for (const auto &entry : proto.defaults())
    defaults[entry.key()] = entry.value();
}

} // namespace tftidy::model
