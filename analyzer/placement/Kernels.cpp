#include "analyzer/placement/Kernels.h"

namespace tftidy {
namespace {

/// The dtype of a type attribute. Where it may be absent or stale, the tensors tell better.
mlir::Type dtypeBoundTo(const Node &node, mlir::StringAttr attribute) {
  for (const Input &input : node.inputs)
    if (input.wanted.dtype && input.wanted.argument->typeAttribute == attribute)
      return tf_type::dropRef(input.wanted.dtype);
  const std::vector<ArgDef> &outputs = node.op->outputs;
  if (!outputs.empty() && outputs[0].typeAttribute == attribute && !node.outputs.empty() &&
      node.outputs[0].dtype)
    return tf_type::dropRef(node.outputs[0].dtype);
  return node.typeAttribute(attribute);
}

} // namespace

bool mayRunOn(const Node &node, llvm::StringRef deviceType) {
  // `_kernel` picks one of the labelled kernels, which the table leaves out.
  if (node.op->origin != OpDef::Origin::Registry || node.attributes.contains("_kernel") ||
      (deviceType != "CPU" && deviceType != "GPU"))
    return true;
  return llvm::any_of(node.op->kernels, [&](const Kernel &kernel) {
    return (kernel.deviceType == deviceType || kernel.deviceType == "DEFAULT") &&
           llvm::all_of(kernel.constraints, [&](const Kernel::Constraint &constraint) {
             mlir::Type dtype = dtypeBoundTo(node, constraint.first);
             return !dtype || llvm::is_contained(constraint.second, dtype);
           });
  });
}

} // namespace tftidy
