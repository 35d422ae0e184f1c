#pragma once

#include "formats/proto/tensor.pb.h"
#include "tensor/PartialShape.h"

#include <map>
#include <string>
#include <vector>

namespace tensorflow {
class SignatureDef;
} // namespace tensorflow

namespace tftidy::model {

/// An input or output of a signature. A composite one is followed by its components.
struct SignatureTensor {
  std::string key;            ///< "KEY.0" for the first component of KEY.
  tensorflow::DataType dtype; ///< `DT_INVALID` if it is not declared.
  PartialShape shape;
  bool isSparse;
  /// Names in the graph, such as "x:0": under `key` if it is dense; under "KEY.indices",
  /// "KEY.values" and "KEY.dense_shape" if it is sparse; none if it is composite.
  std::map<std::string, std::string> graphTensors = {};
  bool hasShape = true; ///< False if it leaves the field out, which reads as a scalar.
};

struct Signature {
  explicit Signature(const tensorflow::SignatureDef &proto);

  std::string method;
  std::vector<SignatureTensor> inputs;
  std::vector<SignatureTensor> outputs;
  /// The values of the inputs that a caller may leave out, by key.
  std::map<std::string, tensorflow::TensorProto> defaults;
};

} // namespace tftidy::model
