#include "analyzer/shapes/NodeInferrer.h"

#include <bit>

namespace tftidy {

static std::size_t mix(std::size_t hash, const void *pointer) {
  constexpr std::size_t goldenRatio = 0x9E3779B97F4A7C15;
  return std::rotl((hash ^ reinterpret_cast<std::uintptr_t>(pointer)) * goldenRatio, 31);
}

FactsList NodeInferrer::infer(const Node &node, FactsList inputs,
                              std::optional<ShapeFault> &fault) {
  std::size_t hash = mix(mix(0, node.op), node.attributes.getAsOpaquePointer());
  for (const TensorFacts *input : inputs)
    hash = mix(hash, input);
  Entry &entry = recent[hash % cacheSize];
  if (entry.op == node.op && entry.attributes == node.attributes &&
      entry.outputs.size() == node.outputs.size() && FactsList(entry.inputs) == inputs)
    return entry.outputs;

  InferenceContext context(*node.op, node.attributes, inputs, node.outputs.size(), options);
  context.infer();
  fault = context.fault();
  entry.op = fault ? nullptr : node.op;
  entry.attributes = node.attributes;
  entry.inputs.assign(inputs.begin(), inputs.end());
  entry.outputs.clear();
  for (const InferredTensor &output : context.outputs())
    entry.outputs.push_back(pool.intern(output));
  return entry.outputs;
}

InferredTensor NodeInferrer::explain(const Value &output, FactsList inputs) const {
  const Node &node = *output.node;
  InferenceContext context(*node.op, node.attributes, inputs, node.outputs.size(), options);
  context.infer();
  return std::move(context.outputs()[output.port]);
}

} // namespace tftidy
