// The one walk over a TensorInfo (protobuf/meta_graph.proto), for readers and editors alike.
#pragma once

#include "formats/proto/saved_model.pb.h"

#include <string>
#include <type_traits>

namespace tftidy::model {

/// Calls `visit(key, info)` for `info`, and then for each component of a composite tensor, whose
/// key is "KEY.0", "KEY.1" and so on. `Info` is `TensorInfo`, const or not.
template <typename Info, typename Visit>
void forEachComponent(const std::string &key, Info &info, const Visit &visit) {
  visit(key, info);
  for (int index = 0; index < info.composite_tensor().components_size(); ++index) {
    std::string inner = key + "." + std::to_string(index);
    if constexpr (std::is_const_v<Info>)
      forEachComponent(inner, info.composite_tensor().components(index), visit);
    else
      forEachComponent(inner, *info.mutable_composite_tensor()->mutable_components(index), visit);
  }
}

/// Calls `visit(suffix, name)` for each graph tensor that `info` itself names: one with no suffix
/// if it is dense, and ".values", ".indices" and ".dense_shape" if it is sparse.
template <typename Visit>
void forEachTensorName(const tensorflow::TensorInfo &info, const Visit &visit) {
  if (info.has_coo_sparse()) {
    visit(".values", info.coo_sparse().values_tensor_name());
    visit(".indices", info.coo_sparse().indices_tensor_name());
    visit(".dense_shape", info.coo_sparse().dense_shape_tensor_name());
  } else if (!info.name().empty()) {
    visit("", info.name());
  }
}

/// The same, where `visit` may change the name.
template <typename Visit>
void forEachTensorName(tensorflow::TensorInfo &info, const Visit &visit) {
  if (info.has_coo_sparse()) {
    visit(".values", *info.mutable_coo_sparse()->mutable_values_tensor_name());
    visit(".indices", *info.mutable_coo_sparse()->mutable_indices_tensor_name());
    visit(".dense_shape", *info.mutable_coo_sparse()->mutable_dense_shape_tensor_name());
  } else if (!info.name().empty()) {
    visit("", *info.mutable_name());
  }
}

} // namespace tftidy::model
